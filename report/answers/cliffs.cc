#include "report/answers/cliffs.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench {
namespace {

using Builds = std::vector<const BuildResult*>;

std::string ValuesText(const Configuration& config) {
  return Join(
      Mapped(config.values,
             [](const auto& one) { return Format("{}={}", one.first, ValueText(one.second)); }),
      " ");
}

// Builds that differ only in one parameter, by its value.
struct Sweep {
  Configuration others;  // Where the rest differ from the first build's.
  std::map<int64_t, MaliStatistics> figures;
};

// The nearest to the first build comes first.
std::vector<Sweep> SweepsOf(const Builds& builds, const std::string& axis) {
  std::map<Configuration, Sweep> by_others;
  for (const BuildResult* build : builds) {
    const auto own = build->config->values.find(axis);
    if (own == build->config->values.end() || !std::holds_alternative<int64_t>(own->second))
      continue;
    Configuration others = *build->config;
    std::erase_if(others.values, [&](const auto& one) {
      return one.first == axis || builds[0]->config->Includes({{one}});
    });
    by_others[others].others = others;
    by_others[others].figures[std::get<int64_t>(own->second)] = *build->mali;
  }
  std::vector<Sweep> sweeps = Mapped(by_others, [](const auto& one) { return one.second; });
  std::ranges::stable_sort(sweeps, {},
                           [](const Sweep& sweep) { return sweep.others.values.size(); });
  return sweeps;
}

// The largest value that is fine, and the next one.
std::optional<std::pair<int64_t, int64_t>> CliffIn(
    const Sweep& sweep, const std::function<bool(const MaliStatistics&)>& is_fine) {
  const auto fine = std::find_if(sweep.figures.rbegin(), sweep.figures.rend(),
                                 [&](const auto& one) { return is_fine(one.second); });
  if (fine == sweep.figures.rend() || fine == sweep.figures.rbegin()) return std::nullopt;
  return std::pair(fine->first, fine.base()->first);
}

void AddCliffs(const Builds& builds, const std::string& axis, const std::string& gpu,
               std::vector<std::string>& lines) {
  bool told_spills = false;
  bool told_occupancy = false;
  for (const Sweep& sweep : SweepsOf(builds, axis)) {
    const std::string with =
        sweep.others.values.empty() ? "" : Format("with {}, ", ValuesText(sweep.others));
    const auto spills = CliffIn(sweep, [](const MaliStatistics& one) { return one.spills == 0; });
    if (spills && !std::exchange(told_spills, true))
      lines.push_back(Format("{}at {}={} it spills on a {}; {} is the most that does not.", with,
                             axis, spills->second, gpu, spills->first));
    const auto fall = CliffIn(sweep, [](const MaliStatistics& one) { return one.occupancy == 1; });
    if (fall && !std::exchange(told_occupancy, true))
      lines.push_back(Format(
          "{}at {}={} its occupancy falls to {:.0f}%; {} is the most that keeps it full.", with,
          axis, fall->second, 100 * sweep.figures.at(fall->second).occupancy, fall->first));
  }
}

std::string OfDefault(const BuildResult& build, const std::string& gpu) {
  const MaliStatistics& figures = build.mali.value();
  std::string more;
  if (figures.spills == 0 && build.private_bytes > 0U)
    more =
        Format(" But each work-item keeps {} bytes of private arrays in memory, not in registers.",
               *build.private_bytes);
  if (figures.bound_by) more += Format(" Its busiest unit is {}.", *figures.bound_by);
  if (figures.spills > 0)
    return Format(
        "at its default it spills on a {}, so it keeps more values alive than the registers "
        "hold.{}",
        gpu, more);
  if (figures.occupancy < 1)
    return Format(
        "at its default it does not spill on a {}, but its registers leave room for only {:.0f}% "
        "of a core's threads.{}",
        gpu, 100 * figures.occupancy, more);
  return Format("at its default it does not spill on a {}, and its occupancy is full.{}", gpu,
                more);
}

}  // namespace

std::vector<std::string> RegisterAdvice(const std::vector<BuildResult>& builds,
                                        const std::string& gpu) {
  using Key = std::pair<std::string, std::string>;
  std::vector<Key> keys;
  std::map<Key, Builds> by_kernel;
  for (const BuildResult& build : builds) {
    if (!build.mali || !build.config) continue;
    AddOnce(keys, {build.name, build.kernel});
    by_kernel[{build.name, build.kernel}].push_back(&build);
  }
  const bool of_one_case =
      std::ranges::all_of(keys, [&](const Key& key) { return key.first == keys[0].first; });
  std::vector<std::string> advice;
  for (const Key& key : keys) {
    const Builds& own = by_kernel[key];
    std::vector<std::string> lines;
    if (!own[0]->config->is_shape && own[0]->seed) lines.push_back(OfDefault(*own[0], gpu));
    for (const auto& [axis, value] : own[0]->config->values) AddCliffs(own, axis, gpu, lines);
    if (own.size() > 1 &&
        std::ranges::all_of(own, [](const BuildResult* one) { return one->mali->spills > 0; }))
      lines.push_back(Format("all {} of its builds spill.", own.size()));
    for (const std::string& line : lines)
      advice.push_back(Format("{}{}: {}", key.second, of_one_case ? "" : " in " + key.first, line));
  }
  return advice;
}

}  // namespace malibench

#include <map>
#include <ranges>

#include "base/format.h"
#include "report/render/page_parts.h"
#include "report/render/tuning.h"
#include "report/render/user_tuning.h"

namespace malibench {

namespace {

// A column for each group, the 2-D ones last, and a row for each width and item count.
Json HeatMap(const Measurement& measured) {
  const double best = std::ranges::min(measured.trials, {}, &Trial::time).time;
  using Pair = std::pair<int64_t, int64_t>;
  std::map<Pair, std::string> groups;
  std::map<Pair, std::map<Pair, const Trial*>> grid;
  for (const Trial& trial : measured.trials) {
    const Configuration& shape = trial.config;
    const Pair group(shape.Integer(kGroupColumns, 0), shape.Integer(kGroup, 1));
    groups[group] = GroupText(shape);
    grid[{shape.Integer(kWidth, 1), shape.Integer(kItems, 1)}][group] = &trial;
  }
  Json map = {{"caption", Format("Time against the best of {} shapes tried. ★ is the one chosen.",
                                 measured.trials.size())},
              {"columns", {"width × items"}}};
  for (const auto& [group, text] : groups) map["columns"].push_back("group " + text);
  for (auto& [row, trials] : grid) {
    Json cells = Json::array();
    for (const auto& [group, text] : groups) {
      const Trial* trial = trials[group];
      cells.push_back(trial == nullptr
                          ? Json()
                          : Json{trial->time / best,
                                 Format("{}{:.2f}×", trial->config == measured.config ? "★ " : "",
                                        trial->time / best)});
    }
    map["rows"].push_back({{"label", Format("{} × {}", row.first, row.second)}, {"cells", cells}});
  }
  return map;
}

// A user's parameters make no grid, so the best configurations are listed.
Json RankedList(const Measurement& measured) {
  constexpr size_t kShown = 20;
  const double best =
      measured.TimeAt(measured.config.value_or(Configuration())).value_or(measured.trials[0].time);
  Json map = {{"caption", Format("The fastest of {} measured configurations. ★ is the one chosen.",
                                 measured.trials.size())},
              {"columns", {"configuration", "time against it"}}};
  for (const Trial& trial : measured.trials | std::views::take(kShown)) {
    const Json cell = {
        std::max(1.0, trial.time / best),
        Format("{}{:.2f}×", trial.config == measured.config ? "★ " : "", trial.time / best)};
    map["rows"].push_back({{"label", trial.config.Named()}, {"cells", Json::array({cell})}});
  }
  return map;
}

// A device's newest tuning of a case, or else its latest result.
const Measurement* BestSearched(const ShownDevice& device, const std::string& name) {
  for (const Dated<Outcome>& tuning : device.picture.tunings) {
    if (tuning.record.name() == name) return tuning.record.measured();
  }
  return device.Measured(name);
}

// How to use the device's chosen shape, and what the other devices' choices cost on it.
std::vector<std::string> ShapeAdvice(const ShownDevice& device, const std::string& name,
                                     const Measurement& own, const ShownDevices& devices) {
  const auto best = own.config ? own.TimeAt(*own.config) : std::nullopt;
  if (!best || !own.launch) return {};
  std::vector<std::string> lines = {
      Format("{}{}: {}.", name, own.size ? " at " + FormatBytes(*own.size) : "",
             (own.check.empty() ? LaunchAdvice : UserLaunchAdvice)(*own.launch))};
  for (const ShownDevice& other : devices) {
    const Measurement* theirs = &other == &device ? nullptr : BestSearched(other, name);
    if (theirs == nullptr || !theirs->config || theirs->config == own.config) continue;
    if (const auto time = own.TimeAt(*theirs->config)) {
      lines.push_back(Format("For {}, the best shape of {}, {}, takes {} as long here.", name,
                             other.title, theirs->ConfigText(), FormatRatio(*time / *best)));
    }
  }
  return lines;
}

}  // namespace

Json HeatMaps(const ShownDevice& device, const ShownDevices& devices) {
  Json maps = Json::array();
  const Picture& picture = device.picture;
  const auto add = [&](const Outcome& outcome, size_t run, bool current) {
    const Measurement* measured = outcome.measured();
    if (measured == nullptr || measured->trials.empty() || !measured->config) return;
    maps.push_back(measured->check.empty() ? HeatMap(*measured) : RankedList(*measured));
    maps.back().update({{"name", outcome.name()},
                        {"run", run},
                        {"size", measured->size ? FormatBytes(*measured->size) : ""},
                        {"tuned", measured->tuned},
                        {"current", current},
                        {"advice", ShapeAdvice(device, outcome.name(), *measured, devices)}});
  };
  for (const Dated<Outcome>& tuning : picture.tunings)
    add(tuning.record, tuning.run, tuning.driver == picture.run.driver);
  for (const Outcome* outcome : device.Outcomes()) {
    if (outcome->measured() != nullptr && !outcome->measured()->tuned)
      add(*outcome, picture.sources.at(outcome->name()), true);
  }
  return maps;
}

}  // namespace malibench

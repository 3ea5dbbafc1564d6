#include <set>

#include "base/format.h"
#include "report/render/page_parts.h"
#include "report/render/tuning.h"

namespace malibench {

namespace {

// A column for each group size, and a row for each width and item count.
Json HeatMap(const Measurement& measured) {
  const double best = std::ranges::min(measured.trials, {}, &Trial::time).time;
  std::set<int64_t> groups;
  std::map<std::pair<int64_t, int64_t>, std::map<int64_t, const Trial*>> grid;
  for (const Trial& trial : measured.trials) {
    const Configuration& shape = trial.config;
    groups.insert(shape.Integer(kGroup, 1));
    grid[{shape.Integer(kWidth, 1), shape.Integer(kItems, 1)}][shape.Integer(kGroup, 1)] = &trial;
  }
  Json map = {{"caption", Format("Time against the best of {} shapes tried. ★ is the one chosen.",
                                 measured.trials.size())},
              {"columns", {"width × items"}}};
  for (const int64_t group : groups) map["columns"].push_back(Format("group {}", group));
  for (auto& [row, trials] : grid) {
    Json cells = Json::array();
    for (const int64_t group : groups) {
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

// How to use the device's chosen shape, and what the other devices' choices cost on it.
std::vector<std::string> ShapeAdvice(const ShownDevice& device, const std::string& name,
                                     const ShownDevices& devices) {
  const Measurement& own = *device.Measured(name);
  const auto best = own.config ? own.TimeAt(*own.config) : std::nullopt;
  if (!best || !own.launch) return {};
  std::vector<std::string> lines = {Format("{}: {}.", name, LaunchAdvice(*own.launch))};
  for (const ShownDevice& other : devices) {
    const Measurement* theirs = other.Measured(name);
    if (theirs == nullptr || !theirs->config || theirs->config == own.config) continue;
    if (const auto time = own.TimeAt(*theirs->config)) {
      lines.push_back(Format("For {}, the best shape of {}, {}, takes {} as long here.", name,
                             other.title, theirs->config->Text(), FormatRatio(*time / *best)));
    }
  }
  return lines;
}

}  // namespace

Json HeatMaps(const ShownDevice& device, const ShownDevices& devices) {
  Json maps = Json::array();
  for (const Outcome* outcome : device.Outcomes()) {
    const Measurement* measured = outcome->measured();
    if (measured == nullptr || measured->trials.empty() || !measured->config) continue;
    maps.push_back(HeatMap(*measured));
    maps.back().update({{"name", outcome->name()},
                        {"tuned", measured->tuned},
                        {"advice", ShapeAdvice(device, outcome->name(), devices)}});
  }
  return maps;
}

}  // namespace malibench

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "base/lists.h"
#include "base/units.h"
#include "report/answers/endurance.h"
#include "report/html/page_parts.h"

namespace malibench {
namespace {

Json SoakPanels(const Soak& soak, double full_time) {
  Json panels = Json::array();
  if (soak.series.empty()) return panels;
  const auto add = [&](const char* unit, const std::string& label, const auto& read) {
    Json values = Json::array();
    for (const SoakPoint& point : soak.series) {
      const std::optional<double> value = std::invoke(read, point);
      values.push_back(value ? Json(std::round(*value * 100) / 100) : Json());
    }
    if (std::ranges::all_of(values, &Json::is_null)) return;
    if (panels.empty() || panels.back()["unit"] != unit) panels.push_back({{"unit", unit}});
    panels.back()["lines"].push_back({{"label", label}, {"values", values}});
  };
  add("% of full speed", "speed",
      [&](const SoakPoint& point) { return 100 * full_time / point.time; });
  add("MHz", "GPU clock", &SoakPoint::gpu_mhz);
  add("MHz", "memory clock", &SoakPoint::memory_mhz);
  add("°C", "temperature", &SoakPoint::celsius);
  add("W", soak.rail.empty() ? "power" : "power of " + soak.rail, &SoakPoint::watts);
  return panels;
}

}  // namespace

Json SoaksJson(const ShownDevice& device) {
  std::vector<const SourceRun*> sources =
      Mapped(device.latest.sources(), [&](const SourceRun& source) { return &source; });
  std::ranges::sort(sources, std::greater(), &SourceRun::number);
  std::set<std::pair<std::string, SizeSetting>> seen;
  Json soaks = Json::array();
  for (const SourceRun* source : sources) {
    for (const Soak& soak : source->run->soaks) {
      if (!seen.emplace(soak.name, source->stamp.size).second) continue;
      const SoakAccount account = AccountOf(*source->run, soak);
      std::vector<std::string> notes = LaterWarnings(device, *source, {soak.name});
      if (!soak.series.empty())
        notes.push_back("100% is a time of " + FormatTime(account.full_time) + ".");
      const bool fell = soak.held_seconds && soak.held_seconds < soak.Seconds();
      soaks.push_back({{"name", soak.name},
                       {"run", source->number},
                       {"current", source->of_latest_driver},
                       {"text", account.text},
                       {"notes", notes},
                       {"fall", fell ? Json(soak.held_seconds.value_or(0)) : Json()},
                       {"seconds", Mapped(soak.series, &SoakPoint::seconds)},
                       {"panels", SoakPanels(soak, account.full_time)}});
    }
  }
  return soaks;
}

}  // namespace malibench

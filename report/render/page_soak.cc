#include <algorithm>
#include <cmath>
#include <functional>

#include "report/analysis/statistics.h"
#include "report/render/page_parts.h"

namespace malibench {
namespace {

// For a soak that does not state it: the usual time while it held its speed. One that never did has
// only its share to go by.
double TimeAtFullSpeed(const Soak& soak) {
  constexpr size_t kStart = 8;
  Sample start;
  Sample held;
  Sample end;
  for (const SoakPoint& point : soak.series) {
    if (start.size() < kStart) start.push_back(point.time);
    if (point.seconds <= soak.held_seconds) held.push_back(point.time);
    if (point.seconds >= soak.series.back().seconds / 2) end.push_back(point.time);
  }
  if (!held.empty()) return Median(held);
  return soak.sustained_share && !end.empty() ? *soak.sustained_share * Median(end) : Median(start);
}

Json SoakPanels(const Soak& soak) {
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
  const double full = soak.full_time > 0.0 ? soak.full_time.value_or(0) : TimeAtFullSpeed(soak);
  add("% of full speed", "speed", [&](const SoakPoint& point) { return 100 * full / point.time; });
  add("MHz", "GPU clock", &SoakPoint::gpu_mhz);
  add("MHz", "memory clock", &SoakPoint::memory_mhz);
  add("°C", "temperature", &SoakPoint::celsius);
  add("W", soak.rail.empty() ? "power" : "power of " + soak.rail, &SoakPoint::watts);
  return panels;
}

}  // namespace

Json SoaksJson(const ShownDevice& device) {
  Json soaks = Json::array();
  for (const Dated<Soak>& dated : device.picture.soaks) {
    const Soak& soak = dated.record;
    Json seconds = Json::array();
    for (const SoakPoint& point : soak.series) seconds.push_back(point.seconds);
    soaks.push_back({{"name", soak.name},
                     {"run", dated.run},
                     {"text", soak.Answer()},
                     {"seconds", seconds},
                     {"panels", SoakPanels(soak)}});
  }
  return soaks;
}

}  // namespace malibench

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/render/page_parts.h"

namespace malibench {
namespace {

double Rounded(double value) { return ParseNumber(Format("{:.4g}", value)).value_or(value); }

std::string ChangeText(double ratio) {
  const double factor = std::max(ratio, 1 / ratio);
  return (factor < 2 ? Format("{:.0f}%", 100 * (factor - 1)) : FormatRatio(factor)) +
         (ratio > 1 ? " slower" : " faster");
}

// All that decides which points it is comparable with.
std::string ConditionsText(const Point& point) {
  std::vector<std::string> parts;
  if (point.grid) parts.push_back(Format("--size {}x{}", (*point.grid)[0], (*point.grid)[1]));
  if (point.size > 0) parts.push_back("arrays of " + FormatBytes(point.size));
  if (point.bytes > 0) parts.push_back(FormatBytes(point.bytes) + " moved");
  parts.emplace_back(point.on_host ? "the host's timer" : "the device's timer");
  return Join(parts, ", ");
}

}  // namespace

Json SeriesJson(const Series& series) {
  Json json = {{"name", series.name},
               {"points", Json::array()},
               {"shifts", Json::array()},
               {"lapses", Json::array()},
               {"unit", "ns"},
               {"nanoseconds", 1},
               {"conditions", Json::array()}};
  for (const Lapse& lapse : series.lapses) {
    json["lapses"].push_back(
        {lapse.run, lapse.status == NotMeasured::kFailed ? "failed" : "wrong result"});
  }
  if (series.points.empty()) return json;
  std::vector<const Point*> kinds = {&series.points[series.followed]};
  const auto [nanoseconds, unit] = TimeUnit(kinds[0]->time);
  json.update({{"unit", unit}, {"nanoseconds", nanoseconds}});
  Json& points = json["points"];
  for (const Point& point : series.points) {
    size_t kind = 0;
    while (kind < kinds.size() && !point.ComparableWith(*kinds[kind])) ++kind;
    if (kind == kinds.size()) kinds.push_back(&point);
    const auto bytes = static_cast<double>(point.bytes);
    points.push_back({point.run, Rounded(point.time), FormatTime(point.time),
                      FormatShare(point.noise), bytes > 0 ? FormatFigure(bytes / point.time) : "",
                      point.config, point.throttled ? 1 : 0, kind});
  }
  for (const Point* kind : kinds) json["conditions"].push_back(ConditionsText(*kind));
  for (const Shift& shift : series.shifts) {
    json["shifts"].push_back({{"run", series.points[shift.at].run},
                              {"from", series.points[shift.from].run},
                              {"kind", shift.kind},
                              {"ratio", Rounded(shift.ratio)},
                              {"text", ChangeText(shift.ratio)}});
  }
  return json;
}

}  // namespace malibench

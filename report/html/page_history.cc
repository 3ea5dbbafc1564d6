#include <array>

#include "base/format.h"
#include "base/text.h"
#include "base/units.h"
#include "report/html/page_parts.h"
#include "report/text/summary.h"

namespace malibench {
namespace {

double Rounded(double value) { return ParseNumber(Format("{:.4g}", value)).value_or(value); }

Json TrendJson(const Trend& trend) {
  const auto [nanoseconds, unit] = TimeUnit(trend.points.back()->time);
  Json points = Json::array();
  for (const Point* point : trend.points) {
    const auto bytes = static_cast<double>(point->bytes);
    points.push_back({point->run, Rounded(point->time), FormatTime(point->time),
                      FormatShare(point->noise), bytes > 0 ? FormatFigure(bytes / point->time) : "",
                      point->config, point->throttled ? 1 : 0});
  }
  Json marks = Json::array();
  for (const Shift& shift : trend.shifts) {
    constexpr std::array kKinds = {"step", "new", "spike", "creep"};
    marks.push_back({{"kind", kKinds.at(shift.kind)}, {"from", shift.from}, {"run", shift.at}});
  }
  return {{"conditions", ConditionsText(*trend.points.back())},
          {"unit", unit},
          {"nanoseconds", nanoseconds},
          {"points", points},
          {"marks", marks}};
}

}  // namespace

// All that decides which points it is comparable with.
std::string ConditionsText(const Point& point) {
  std::vector<std::string> parts;
  if (point.kind == RunKind::kTuning) parts.emplace_back("tuning");
  if (point.grid) parts.push_back(SizeSettingText({std::nullopt, point.grid}));
  if (point.size > 0) parts.push_back("arrays of " + FormatBytes(point.size));
  if (point.bytes > 0) parts.push_back(FormatBytes(point.bytes) + " moved");
  parts.emplace_back(point.on_host ? "the host's timer" : "the device's timer");
  return Join(parts, ", ");
}

Json SeriesJson(const Series& series) {
  Json json = {{"name", series.name}, {"trends", Json::array()}, {"lapses", Json::array()}};
  for (const Trend& trend : series.trends) json["trends"].push_back(TrendJson(trend));
  for (const Outage& outage : series.outages) {
    for (const Lapse* lapse : outage.lapses)
      json["lapses"].push_back({lapse->run, StatusWords(lapse->cause.status)});
  }
  return json;
}

}  // namespace malibench

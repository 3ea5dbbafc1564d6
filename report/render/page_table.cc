#include "base/format.h"
#include "base/text.h"
#include "report/render/page_parts.h"

namespace malibench {

namespace {

double Rounded(double value) { return ParseNumber(Format("{:.4g}", value)).value_or(value); }

// A number to sort by, and its text.
template <typename Number>
Json NumberCellOf(std::optional<Number> value, std::string (*format)(Number)) {
  return value ? Json{*value, format(*value)} : Json();
}

std::string RateFigure(double bytes_per_second) { return FormatFigure(bytes_per_second / 1e9); }

std::string ShiftText(const Shift& shift) {
  const bool slower = shift.ratio > 1;
  return Format("{}, {:.0f}% {}",
                shift.kind == "step"    ? "lasting step"
                : shift.kind == "spike" ? "single spike"
                                        : "not yet confirmed",
                100 * ((slower ? shift.ratio : 1 / shift.ratio) - 1), slower ? "slower" : "faster");
}

}  // namespace

Json TableRows(const ShownDevice& device) {
  Json rows = Json::array();
  const Run& run = device.picture.run;
  for (const Outcome* outcome : device.Outcomes()) {
    Json row = {{"name", outcome->name()}, {"run", device.picture.sources.at(outcome->name())}};
    if (const NotMeasured* missing = outcome->not_measured()) {
      row["remarks"] = Format("{}: {}", missing->StatusName(), missing->reason);
    } else {
      const Measurement& measured = *outcome->measured();
      const bool alike = run.Find(outcome->name()) != nullptr;
      std::vector<std::string> remarks = measured.warnings;
      remarks.insert(remarks.end(), measured.notes.begin(), measured.notes.end());
      if (!alike)
        remarks.emplace_back("from a run with another --size than this device's other cases");
      row.update(
          {{"time", NumberCellOf(std::optional(measured.Time()), FormatTime)},
           {"noise", NumberCellOf(std::optional(measured.Spread()), FormatShare)},
           {"rate", NumberCellOf(measured.Rate(), RateFigure)},
           {"slowdown", NumberCellOf(alike ? run.Slowdown(measured) : std::nullopt, FormatRatio)},
           {"size", NumberCellOf(measured.size, FormatBytes)},
           {"shape", measured.ConfigText()},
           {"throttled", measured.throttled},
           {"remarks", Join(remarks, "; ")}});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

Json SeriesJson(const Series& series) {
  Json json = {{"name", series.name}, {"points", Json::array()}, {"shifts", Json::array()}};
  if (series.points.empty()) return json;
  const Point& last = series.points.back();
  const auto [nanoseconds, unit] = TimeUnit(last.time);
  json.update({{"unit", unit}, {"nanoseconds", nanoseconds}});
  for (const Point& point : series.points) {
    const auto bytes = static_cast<double>(point.bytes);
    json["points"].push_back({point.run, Rounded(point.time), FormatTime(point.time),
                              FormatShare(point.noise),
                              bytes > 0 ? RateFigure(bytes / point.time * 1e9) : "", point.config,
                              point.throttled ? 1 : 0, point.ComparableWith(last) ? 1 : 0});
  }
  for (const Shift& shift : series.shifts)
    json["shifts"].push_back({{"at", shift.at}, {"kind", shift.kind}, {"text", ShiftText(shift)}});
  return json;
}

}  // namespace malibench

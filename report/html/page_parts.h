// The parts of the page's data. Every figure is worded here, from one run, and comes with that
// run's number. The scripts in page/ only draw; page/types.js describes what they get.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "report/devices/device_table.h"
#include "report/devices/latest_results.h"
#include "report/regression/history.h"

namespace malibench {

struct ShownDevice {
  std::string title;
  LatestResults latest;
  std::vector<RunStamp> stamps;  // By date.
  std::vector<ChosenStatement> statements;
};
using ShownDevices = std::vector<ShownDevice>;

// page_findings.cc
Json SourcedText(const std::string& text, const SourceRun& source);
// What later runs show against this one's word on these cases.
std::vector<std::string> LaterWarnings(const ShownDevice& device, const SourceRun& source,
                                       const std::vector<std::string>& names);
Json TuningJson(const ShownDevice& device, const ChosenOutcome& tuning);
// Sets "findings", "open" and "problems", leaving out the answers that `json`'s portrait has.
void AddFindings(const ShownDevice& device, Json& json);

// page_charts.cc
Json Tiles(const ShownDevice& device);
Json Charts(const ShownDevices& devices);

// page_history.cc
std::string ConditionsText(const Point& point);
Json SeriesJson(const Series& series);

// page_device_table.cc
Json DeviceTableJson(const DeviceTable& device_table);

// page_portrait.cc
Json PortraitJson(const ShownDevice& device);

inline Json PlotPoint(double x, double y, const std::string& text) {
  return {{"x", x}, {"y", y}, {"text", text}};
}

inline Json PlotLine(const std::string& label, const char* style, const Json& points) {
  return {{"label", label}, {"style", style}, {"points", points}};
}

struct Plot {
  std::string title;
  std::string caption;
  std::string along;
  bool in_bytes = false;
  std::string unit;
  Json lines = Json::array();
  Json marks = Json::array();
  Json notes = Json::array();

  Json AsJson(const SourceRun& source) const {
    return {{"title", title},      {"caption", caption}, {"along", along},
            {"inBytes", in_bytes}, {"unit", unit},       {"lines", lines},
            {"marks", marks},      {"notes", notes},     {"run", source.number}};
  }
};

// page_roofline.cc. One plot, unless the run of a user's kernel found other limits than the rest.
// `card_from` may be null.
Json Rooflines(const LatestResults& latest, const SourceRun* card_from);

// page_shapes.cc
Json HeatMaps(const ShownDevice& device, const ShownDevices& devices);

// page_soak.cc
Json SoaksJson(const ShownDevice& device);

// page_table.cc
Json TableRows(const ShownDevice& device);

}  // namespace malibench

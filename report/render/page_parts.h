// The parts of the page's data. Every figure is worded here, from one run, and comes with that
// run's number. The scripts in page/ only draw; page/types.js describes what they get.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "report/analysis/history.h"
#include "report/analysis/latest_results.h"
#include "report/analysis/lineup.h"
#include "report/render/document.h"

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
std::vector<std::string> LaterDoubts(const ShownDevice& device, const SourceRun& source,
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

// page_lineup.cc
Json LineupJson(const Lineup& lineup);

// page_portrait.cc
Json PortraitJson(const ShownDevice& device);

// page_shapes.cc
Json HeatMaps(const ShownDevice& device, const ShownDevices& devices);

// page_soak.cc
Json SoaksJson(const ShownDevice& device);

// page_table.cc
Json TableRows(const ShownDevice& device);

}  // namespace malibench

// The parts of the page's data. Every figure is worded here, so the scripts in page/ only draw;
// page/types.js describes what they get.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "report/analysis/history.h"
#include "report/analysis/lineup.h"

namespace malibench {

struct ShownDevice {
  std::string title;
  Picture picture;

  // Of any size.
  const Measurement* Measured(const std::string& name) const;
  std::vector<const Outcome*> Outcomes() const;
};
using ShownDevices = std::vector<ShownDevice>;

// page_charts.cc
Json Tiles(const ShownDevice& device);
Json Charts(const ShownDevices& devices);

// page_history.cc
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

// The plots of a device's portrait on the page.
#pragma once

#include <string>

#include "base/json.h"
#include "report/analysis/latest_results.h"

namespace malibench {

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

}  // namespace malibench

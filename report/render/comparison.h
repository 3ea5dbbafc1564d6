// What `malibench compare` says, as a document and as JSON.
#pragma once

#include "model/run.h"
#include "report/render/document.h"

namespace malibench {

struct Comparison {
  Document document;
  Json json;
  bool regression = false;
  bool decided = false;  // For at least one case, and most of those in both runs are comparable.
  std::string advice = "Run both sides with the same cases.";  // If not.
};

// Two runs on one device. `threshold` is a fraction.
Comparison CompareRuns(const Run& before, const Run& after, double threshold);

// Two devices: their rates, and the ratios that carry over between machines. Nothing is decided.
Comparison CompareDevices(const Run& first, const Run& second);

}  // namespace malibench

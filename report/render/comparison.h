// What `malibench compare` says, as a document and as JSON.
#pragma once

#include "model/run.h"
#include "report/analysis/gate.h"
#include "report/render/document.h"

namespace malibench {

struct Comparison {
  Document document;
  Json json;
  Gate gate;
  std::vector<CaseVerdict> verdicts;
  bool cut_short = false;  // The new run ended before a case that the old one measured.
};

// Two runs on one device. `threshold` is a fraction.
Comparison CompareRuns(const Run& before, const Run& after, double threshold,
                       const KnownFailures& known);

// Two devices: their rates, and the ratios that carry over between machines. Nothing is decided.
Comparison CompareDevices(const Run& first, const Run& second);

}  // namespace malibench

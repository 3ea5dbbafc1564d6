// What `malibench compare` says, as a document and as JSON.
#pragma once

#include "model/results/run.h"
#include "report/regression/gate.h"
#include "report/text/document.h"

namespace malibench {

struct Comparison {
  Document document;
  Json json;
  Gate gate;
  std::vector<CaseVerdict> verdicts;
};

// Two runs on one device. `threshold` is a fraction.
Comparison CompareRuns(const Run& before, const Run& after, double threshold,
                       const KnownFailures& known);

// Two devices: their rates, and the ratios that carry over between machines. Nothing is decided.
Comparison CompareDevices(const Run& first, const Run& second);

}  // namespace malibench

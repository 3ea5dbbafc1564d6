// The verdict on a whole run. It passes only what it has shown to be no slower.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/regression/verdicts.h"

namespace malibench {

struct Gate {
  enum Result : uint8_t { kUndecided, kPassed, kRegression };
  Result result = kUndecided;
  std::string reason;  // What is left undecided, and what would decide it.
};
MALIBENCH_ENUM_NAMES(Gate::Result, "undecided", "passed", "regression");

// `rows` are what Judge made of these runs.
Gate DecideGate(const Run& before, const Run& after, const std::vector<CaseVerdict>& rows);

}  // namespace malibench

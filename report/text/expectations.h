// What became of the cases that a run was told to expect to fail.
#pragma once

#include "model/results/run.h"
#include "report/text/document.h"

namespace malibench {

inline constexpr const char* kPassesAgain = "passes again, so take it off the list of --expect";

// It has no lines if the run tried none of them.
Section DescribeExpectations(const Run& run);

}  // namespace malibench

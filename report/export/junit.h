// JUnit's XML, which CI servers show as a list of tests.
#pragma once

#include <string>

#include "model/results/run.h"
#include "report/text/comparison.h"

namespace malibench {

// One <testsuite>, with a test for each case, one more for the configurations of a user's tuned
// kernel, and one for whether the run was finished.
std::string JunitSuite(const Run& run);

// One <testsuite>, with a test for each case and one for the gate. An undecided gate is an error
// only if it was asked for.
std::string JunitSuite(const Comparison& comparison, const Run& after, bool gated);

std::string JunitDocument(const std::string& suites);

}  // namespace malibench

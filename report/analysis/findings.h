#pragma once

#include <string>
#include <vector>

#include "model/results.h"

namespace malibench {

// What the run shows, in plain words. A finding that noise or throttling could explain is left out.
std::vector<std::string> Findings(const Run& run);
// How many comparisons that leaves out.
size_t FindingsHeldBack(const Run& run);

}  // namespace malibench

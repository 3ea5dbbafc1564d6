// Comparing a few configurations of one plan, by turns, so that a moving clock falls on all alike.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/timing/launcher.h"

namespace malibench {

struct RelativeTimeLimits {
  uint32_t most_turns = 9;
  double seconds_each = 0.02;
};

struct RelativeTime {
  double ratio = 1;  // Its time over the first candidate's.
  double noise = 0;
};

// A placing for each of `candidates`. One that is far behind twice runs no more.
std::vector<RelativeTime> TimeRelativeToFirst(Launcher& launcher,
                                              const std::vector<Candidate*>& candidates,
                                              const RelativeTimeLimits& limits);

}  // namespace malibench

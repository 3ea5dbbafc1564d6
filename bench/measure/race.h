// Comparing a few configurations of one plan, by turns, so that a moving clock falls on all alike.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/measure/launcher.h"

namespace malibench {

struct RaceLimits {
  uint32_t most_turns = 9;
  double seconds_each = 0.02;
};

struct Placing {
  double ratio = 1;  // Its time over the first candidate's.
  double noise = 0;
};

// A placing for each of `field`. One that is far behind twice runs no more.
std::vector<Placing> Race(Launcher& launcher, const std::vector<Candidate*>& field,
                          const RaceLimits& limits);

}  // namespace malibench

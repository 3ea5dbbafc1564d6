// What lies to each side of a user's buffer during a checked launch. A kernel that reads it must
// go wrong, and no one value does that: fmax passes over a NaN, and fmin over a huge number.
#pragma once

#include <cstdint>

#include "kernels/plan/element.h"

namespace malibench {

enum class Guard : uint8_t { kNan, kHigh, kLow };

// Eight bytes of such elements. They differ with `place`, the array's among its plan's, so that a
// copy from one array's guard to another's shows too.
uint64_t GuardPattern(Guard guard, Element type, uint32_t place);

}  // namespace malibench

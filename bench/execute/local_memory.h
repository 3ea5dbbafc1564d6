// What a launch asks of a driver that gives each of its groups local memory of its own.
#pragma once

#include <cstdint>

#include "base/units.h"
#include "model/case/range.h"

namespace malibench {

inline constexpr uint64_t kLocalMemoryBudget = 128 * kMiB;

// For all the groups. The driver rounds their bytes, and their number on each axis, up to powers of
// two.
double LocalMemoryOf(const Range& range, uint64_t group_bytes, uint64_t copies);

// How many slices along the last axis keep that within the budget. Throws Unsupported if none do.
uint64_t SlicesForLocalMemory(const Range& range, uint64_t group_bytes, uint64_t copies);

}  // namespace malibench

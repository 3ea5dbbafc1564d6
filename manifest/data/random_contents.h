// The random values of a user's array.
#pragma once

#include <cstdint>

#include "kernels/plan/array.h"
#include "manifest/names.h"

namespace malibench::manifest {

enum class InputSet : uint8_t { kTimed, kSecond, kSecondUnsigned };

// Within `range`. If that is null, kSecond has both signs. `place` is the argument's.
Contents RandomContents(const Entry* range, const Names& names, uint32_t place,
                        const ArraySpec& array, InputSet set);

}  // namespace malibench::manifest

// Holding a launch to what one driver once gave for it, which another may round differently.
#pragma once

#include "bench/verify/comparing.h"

namespace malibench {

// `uses_reals` says that the kernel may compute in them, whatever its pointers' types are.
struct RecordedDifference {
  bool is_fault = false;   // Rounding cannot explain it.
  std::string rounding;    // The largest that rounding can explain, if there is one.
  std::string non_finite;  // The first NaN or infinity that the output did not start with.
};

RecordedDifference DifferenceFromRecording(const ArraySpec& output, Memory& memory,
                                           bool uses_reals);

bool HasNonFinite(const ArraySpec& input, bool uses_reals);

}  // namespace malibench

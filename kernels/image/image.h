#pragma once

#include "kernels/plan/case.h"

namespace malibench {

// Output row y is a copy of input row y, if that is even, and of row y - 1 otherwise.
Plan EvenOddRows(const Grid& pixels, Storage storage);

}  // namespace malibench

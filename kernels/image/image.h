#pragma once

#include "kernels/plan/case.h"

namespace malibench::image {

// Output row y is a copy of input row y, if that is even, and of row y - 1 otherwise. With `print`,
// each row also prints the row that it reads.
Plan EvenOddRows(const Grid& pixels, Storage storage, bool print = false);

}  // namespace malibench::image

// The three ways to move an array, which several families share.
#pragma once

#include <cstdint>

#include "kernels/plan/case.h"
#include "kernels/plan/permutation.h"

namespace malibench {

Kernel CopyKernel(const Array& from, const Array& to);

// Elements have 1, 2, 4, 8 or 16 bytes.
Plan Copy(const Params& params, uint32_t element_bytes = 4);                      // out[i] = in[i]
Plan Gather(const Params& params, Pattern pattern, uint32_t element_bytes = 4);   // in[index[i]]
Plan Scatter(const Params& params, Pattern pattern, uint32_t element_bytes = 4);  // out[index[i]]

}  // namespace malibench

// The three ways to move an array, which several families share.
#pragma once

#include <cstdint>

#include "kernels/built_in.h"
#include "kernels/plan/permutation.h"

namespace malibench {

Kernel CopyKernel(const Array& from, const Array& to);

// Elements have 1, 2, 4, 8 or 16 bytes.
Plan CopyPlan(const Params& params, uint32_t element_bytes = 4);  // out[i] = in[i]
Plan GatherPlan(const Params& params, Pattern pattern, uint32_t element_bytes = 4);  // in[index[i]]
Plan ScatterPlan(const Params& params, Pattern pattern,
                 uint32_t element_bytes = 4);  // out[index[i]]

}  // namespace malibench

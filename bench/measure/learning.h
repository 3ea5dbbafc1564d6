// Learning what a user's outputs must hold, from a reference that is itself not taken on trust.
#pragma once

#include <functional>
#include <vector>

#include "bench/measure/arrays.h"

namespace malibench {

// Runs the reference once after each poison, which shows what it leaves alone. Throws
// std::runtime_error if what it gives could not be relied on.
void LearnOutputs(DeviceArrays& arrays, const std::vector<Array>& outputs,
                  const std::function<void()>& run_reference);

// Throws std::runtime_error if a kernel that does nothing would pass.
void RefuseIdleCheck(DeviceArrays& arrays, const std::vector<Array>& outputs);

}  // namespace malibench

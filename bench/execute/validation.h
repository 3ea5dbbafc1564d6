// What can be told of a case before it runs.
#pragma once

#include "bench/execute/sizing.h"
#include "platform/opencl/device.h"

namespace malibench {

// Throws InputError if a plan that cannot be adapted does not suit the device's memory, or its
// kernels' signatures.
void ValidateCase(Device& device, const Sizing& sizing, const Case& bench_case);

}  // namespace malibench

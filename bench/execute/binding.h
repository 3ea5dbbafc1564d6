// Turning a plan's kernel into what the driver takes.
#pragma once

#include "kernels/plan/plan.h"
#include "platform/opencl/batch.h"

namespace malibench {

// With `more_options`. Throws Unsupported if it does not build for want of an extension.
const BuiltKernel& BuildKernel(Device& device, const Kernel& kernel, const Configuration& config,
                               const std::string& more_options);

std::vector<KernelArgument> ArgumentsOf(const Kernel& kernel, const Configuration& config,
                                        const std::function<cl_mem(const ArrayUse&)>& handle_for);
std::vector<KernelArgument> ArgumentsOf(const Kernel& kernel, const Configuration& config,
                                        const std::map<Array, std::shared_ptr<Memory>>& memory);

// For one group. Throws Unsupported if the device has less.
uint64_t LocalBytesOf(const DeviceInfo& device, const Kernel& kernel, const BuiltKernel& built,
                      const Configuration& config);

}  // namespace malibench

// What a driver knows of a kernel's parameters.
#pragma once

#include <optional>
#include <string>

#include "model/case/user_kernel.h"
#include "platform/opencl/device.h"

namespace malibench {

// Builds the kernel, which may throw ClError. Nothing, if the driver will not even count them.
std::optional<Signature> SignatureOf(Device& device, const std::string& source,
                                     const std::string& options, const std::string& name);

// With every detail, or else it throws InputError.
Signature WholeSignature(Device& device, const std::string& source, const std::string& options,
                         const std::string& name);

}  // namespace malibench

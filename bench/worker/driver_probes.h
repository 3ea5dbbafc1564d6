// The probes of `malibench check`.
#pragma once

#include <string>

#include "model/device/diagnosis.h"
#include "platform/opencl/device.h"

namespace malibench {

ProbeResult RunProbe(Device& device, const std::string& name);

}  // namespace malibench

// The probes of `malibench check`.
#pragma once

#include <string>
#include <vector>

#include "model/diagnosis.h"
#include "platform/opencl/device.h"

namespace malibench {

std::vector<std::string> ProbeNames();
ProbeResult RunProbe(Device& device, const std::string& name);

}  // namespace malibench

// The probes of `malibench check`.
#pragma once

#include <string>
#include <vector>

#include "platform/opencl/device.h"

namespace malibench {

struct ProbeResult {
  std::string name;
  std::string status;  // "passed", "failed" or "unsupported".
  std::string fault;   // For a failure: "values", "printf", "timer" or "error".
  std::string detail;
};
MALIBENCH_JSON(ProbeResult);

std::vector<std::string> ProbeNames();
ProbeResult RunProbe(Device& device, const std::string& name);

}  // namespace malibench

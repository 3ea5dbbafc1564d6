// Is it my kernel or the driver?
#pragma once

#include <string>
#include <vector>

#include "model/device/diagnosis.h"

namespace malibench {

// From the probes of a user's kernel. It says only what they show.
std::vector<std::string> KernelVerdict(const Diagnosis& diagnosis,
                                       const std::vector<ProbeResult>& probes);

}  // namespace malibench

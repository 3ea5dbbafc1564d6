#pragma once

#include "bench/execute/device_workload.h"

namespace malibench {

// What the exception that is being handled means for the case at work. SecondInputsFailed is no
// case's fault, and passes on.
NotMeasured CurrentFault();

// Words to follow the message of a wrong result, which stays wrong whatever this finds.
std::string Diagnose(Device& device, const Case& bench_case,
                     const DeviceWorkload::Suspect& suspect);

}  // namespace malibench

// Finding by experiment how much work suits a device.
#pragma once

#include <string>

#include "bench/execute/device_workload.h"

namespace malibench {

// The case's amount of work, grown while a launch stays short and the arrays fit.
uint64_t FittedWork(DeviceRig& rig, const Case& bench_case, ArrayPool& shared);

bool IsLackOfRoom(const ClError& error);
// Tries smaller and smaller arrays, to name a size that does fit.
std::string CureForLackOfRoom(DeviceRig& rig, const Case& bench_case);

}  // namespace malibench

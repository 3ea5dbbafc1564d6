// What is observed of a verified case by running it further. Each adds to its measurement.
#pragma once

#include "bench/execute/device_workload.h"
#include "bench/timing/timed_set.h"

namespace malibench {

// For a case whose steps are fitted, its time over that of half the steps. Throws if it hardly
// grows.
double DoublingOf(DeviceRig& rig, const Case& bench_case, DeviceWorkload& workload,
                  const TrialTiming& timed, ArrayPool& pool);
void AddDoubling(double ratio, Measurement& measurement);

void AddEnergy(DeviceRig& rig, DeviceWorkload& workload, const Configuration& config,
               Measurement& measurement);

}  // namespace malibench

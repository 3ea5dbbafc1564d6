// Filling in a verified measurement, and saying what a reader should know about it.
#pragma once

#include "bench/execute/device_workload.h"
#include "bench/timing/timed_set.h"
#include "model/results/outcome.h"

namespace malibench {

// Throws Unsupported for an interval that only the device's timer could give, if that failed.
Measurement MeasurementOf(const Case& bench_case, DeviceWorkload& workload,
                          const TrialTiming& timed, const SetTimings& set, DeviceRig& rig);

// Records the theoretical peak of a plan of multiply-adds, and flags a rate above it.
void RemarkOnArithmetic(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                        Measurement& measurement);

// Labels a rate that the launch or the cache explains, and flags one that the memory could not
// give.
void RemarkOnRate(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                  Measurement& measurement);

}  // namespace malibench

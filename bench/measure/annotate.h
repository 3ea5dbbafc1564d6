// Filling in a verified measurement, and saying what a reader should know about it.
#pragma once

#include "bench/measure/device_work.h"
#include "bench/measure/method.h"
#include "model/outcome.h"

namespace malibench {

// Turns the time of one pass into that of one repetition of the nominal amount of work.
double TimeScale(const Case& known, DeviceWork& work);

// Throws Unsupported for an interval that only the device's timer could give, if that failed.
Measurement Recorded(const Case& known, DeviceWork& work, const Timed& timed,
                     const Proceedings& proceedings, const Timer& timer, const DeviceInfo& device);

// Records the theoretical peak of a plan of multiply-adds, and flags a rate above it.
void RemarkOnArithmetic(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                        Measurement& measurement);

// Labels a rate that the launch or the cache explains, and flags one that the memory could not
// give.
void RemarkOnRate(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                  Measurement& measurement);

}  // namespace malibench

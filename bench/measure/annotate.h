// Filling in a verified measurement, and saying what a reader should know about it.
#pragma once

#include "bench/measure/sampling.h"
#include "bench/measure/timer.h"
#include "kernels/plan/case.h"
#include "model/run.h"

namespace malibench {

void RecordBoard(const BoardState& board, Measurement& measurement);

// Throws Unsupported for an interval that only the device's timer could give, if that failed.
void RecordTimer(const Timing& timing, Interval interval, const TimerVerdict& timer,
                 Measurement& measurement);

// Scales times and bytes, the searched shapes' too, to one operation on the nominal amount of work.
void RecordWork(const Case& known, const Params& params, const Executor& executor,
                const Timing& timing, Measurement& measurement);

// Labels a rate that came from the cache, and flags one that the memory could not have given.
void RemarkOnRate(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                  Measurement& measurement);

}  // namespace malibench

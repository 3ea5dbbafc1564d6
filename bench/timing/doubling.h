// A right result proves the values, and not that the device took every step to reach them. So half
// the steps must also take half the time.
#pragma once

#include "bench/timing/rig.h"

namespace malibench {

// The time of `whole` over that of `half`, each less the launch's `floor`. Checks half's output.
double DoubledSteps(Workload& whole, Workload& half, const Configuration& config,
                    const Reading& floor, bool on_host);

bool IsAboutDouble(double ratio);
bool IsHardlyMore(double ratio);
// Throws std::runtime_error for such a ratio.
void RequireGrowth(double ratio);

}  // namespace malibench

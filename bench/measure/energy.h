// What a case draws. A sensor updates a few times a second and lags, so no single launch can be
// measured: the case runs again and again, and the power is taken once it has settled.
#pragma once

#include <optional>

#include "bench/measure/rig.h"
#include "model/power_meter.h"
#include "model/soak.h"

namespace malibench {

// Its joules are for one pass. Nothing if the meter stopped answering.
std::optional<Energy> MeasureEnergy(Surroundings& world, const PowerMeter& meter, Workload& work,
                                    const Configuration& config);

}  // namespace malibench

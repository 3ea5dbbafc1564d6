// What a case draws. A sensor updates a few times a second and lags, so no single launch can be
// measured: the case runs again and again, and the power is taken once it has settled.
#pragma once

#include <optional>
#include <stdexcept>

#include "bench/measure/rig.h"
#include "model/power_meter.h"
#include "model/soak.h"

namespace malibench {

struct EnergyUnknown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Its joules are for one pass, without what sets that up. Nothing if the meter stopped answering.
// Throws EnergyUnknown if the two cannot be told apart.
std::optional<Energy> MeasureEnergy(Surroundings& world, const PowerMeter& meter, Workload& work,
                                    const Configuration& config);

}  // namespace malibench

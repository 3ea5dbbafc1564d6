// What a case draws. A sensor updates a few times a second and lags, so no single launch can be
// measured: the case runs again and again, and the power is taken once it has settled.
#pragma once

#include <stdexcept>

#include "bench/timing/rig.h"
#include "model/device/board_state.h"
#include "model/results/soak.h"

namespace malibench {

struct EnergyUnknown : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Its joules are for one pass, without what sets that up. Throws EnergyUnknown if the two cannot be
// told apart, or if the meter stops answering.
Energy MeasureEnergy(Rig& rig, const PowerMeter& meter, Workload& workload,
                     const Configuration& config);

}  // namespace malibench

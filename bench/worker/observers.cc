#include "bench/worker/observers.h"

#include <algorithm>

#include "base/format.h"
#include "bench/timing/doubling.h"
#include "bench/timing/energy.h"

namespace malibench {

double DoublingOf(DeviceRig& rig, const Case& bench_case, DeviceWorkload& workload,
                  const TrialTiming& timed, ArrayPool& pool) {
  const auto doubling = [&](DeviceWorkload& whole) {
    Params halved = whole.params();
    halved.work /= 2;
    DeviceWorkload half(rig, bench_case, halved, pool);
    return DoubledSteps(whole, half, timed.config, rig.timer().floor(), timed.timing.on_host);
  };
  const double ratio = doubling(workload);
  // A busy host may have made the fitting stop at so few steps that they are lost in the launch.
  if (IsHardlyMore(ratio)) {
    Params longer = workload.params();
    longer.work = std::min(8 * longer.work,
                           bench_case.fit->most * bench_case.fit->Grain(rig.device.profile().info));
    DeviceWorkload more(rig, bench_case, longer, pool);
    RequireGrowth(doubling(more));
  }
  return ratio;
}

void AddDoubling(double ratio, Measurement& measurement) {
  measurement.metrics.Set(kDoubledSteps, ratio);
  if (IsAboutDouble(ratio)) return;
  measurement.warnings.push_back(
      Format("twice the steps took {} the time, so the figure is only rough", FormatRatio(ratio)));
}

void AddEnergy(DeviceRig& rig, DeviceWorkload& workload, const Configuration& config,
               Measurement& measurement) {
  const auto meter = FindPowerMeter(rig.device.profile());
  if (!meter) return;
  try {
    Energy& energy = measurement.energy.emplace(MeasureEnergy(rig, *meter, workload, config));
    energy.joules *= workload.TimeScale();
    measurement.metrics.Set(kGpuWatts, energy.watts);
  } catch (const EnergyUnknown& cause) {
    measurement.warnings.push_back(Format("{}, so it has no energy", cause.what()));
  }
}

}  // namespace malibench

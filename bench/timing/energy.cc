#include "bench/timing/energy.h"

#include <algorithm>
#include <functional>

namespace malibench {
namespace {

// Repeats an act, and reads the power meanwhile.
class Repeater {
 public:
  Repeater(Rig& rig, const PowerMeter& meter, std::function<void()> act)
      : rig_(rig), meter_(meter), act_(std::move(act)) {}

  std::optional<double> Watts(double seconds) {
    // NVML's reading is a mean over the last second, and an INA231's over a quarter of one.
    For(meter_.counts ? 0.5 : 1.2);
    return meter_.counts ? ByCounter(seconds) : ByReadings(seconds);
  }

 private:
  struct Mark {
    double at = 0;
    double joules = 0;
  };

  void For(double seconds) {
    const double end = rig_.Now() + seconds;
    for (bool first = true; first || rig_.Now() < end; first = false) act_();
  }

  // A counter moves in jumps, so a window starts and ends just after one.
  std::optional<Mark> NextJump() {
    const auto before = meter_.read();
    for (const double end = rig_.Now() + 2; before && rig_.Now() < end;) {
      For(0.01);
      const auto now = meter_.read();
      if (now && now != before) return Mark{rig_.Now(), *now};
    }
    return std::nullopt;
  }

  std::optional<double> ByCounter(double seconds) {
    const auto start = NextJump();
    For(seconds);
    const auto end = NextJump();
    if (!start || !end || end->joules <= start->joules) return std::nullopt;
    return (end->joules - start->joules) / (end->at - start->at);
  }

  std::optional<double> ByReadings(double seconds) {
    const double start = rig_.Now();
    double joules = 0;
    for (double from = start; from - start < seconds; from = rig_.Now()) {
      For(0.1);
      const auto watts = meter_.read();
      if (!watts) return std::nullopt;
      joules += *watts * (rig_.Now() - from);
    }
    return joules / (rig_.Now() - start);
  }

  Rig& rig_;
  const PowerMeter& meter_;
  std::function<void()> act_;
};

}  // namespace

Energy MeasureEnergy(Rig& rig, const PowerMeter& meter, Workload& workload,
                     const Configuration& config) {
  // Below this, the sensor's error would be most of what is left for the launch.
  constexpr double kLeastShare = 0.1;
  double launch_seconds = 0;
  double all_seconds = 0;
  double launches = 0;
  const auto launch = [&] {
    const double start = rig.Now();
    launch_seconds += workload.Launch(config).host / 1e9;
    all_seconds += rig.Now() - start;
    ++launches;
  };
  const auto idle = Repeater(rig, meter, [&] { rig.Sleep(0.005); }).Watts(1);
  auto busy = Repeater(rig, meter, launch).Watts(2);
  const auto setting_up = workload.sets_up_each_launch
                              ? Repeater(rig, meter, [&] { workload.SetUpLaunch(); }).Watts(2)
                              : busy;
  workload.Poison(config);
  workload.Launch(config);
  workload.Verify();
  if (!idle || !busy || !setting_up) throw EnergyUnknown("the power sensor stopped answering");
  if (workload.sets_up_each_launch) {
    const double share = std::min(1.0, launch_seconds / all_seconds);
    busy = (*busy - (1 - share) * *setting_up) / share;
    if (share < kLeastShare || *busy <= 0)
      throw EnergyUnknown("putting its data back before each launch hides the launch's own power");
  }
  return Energy{meter.rail, *busy, *idle, *busy * launch_seconds / launches};
}

}  // namespace malibench

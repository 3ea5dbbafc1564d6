#include "bench/measure/energy.h"

#include <algorithm>
#include <functional>

namespace malibench {
namespace {

// Repeats an act, and reads the power meanwhile.
class Repeater {
 public:
  Repeater(Surroundings& world, const PowerMeter& meter, std::function<void()> act)
      : world_(world), meter_(meter), act_(std::move(act)) {}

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
    const double end = world_.Now() + seconds;
    for (bool first = true; first || world_.Now() < end; first = false) act_();
  }

  // A counter moves in jumps, so a window starts and ends just after one.
  std::optional<Mark> NextJump() {
    const auto before = meter_.read();
    for (const double end = world_.Now() + 2; before && world_.Now() < end;) {
      For(0.01);
      const auto now = meter_.read();
      if (now && now != before) return Mark{world_.Now(), *now};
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
    const double start = world_.Now();
    double joules = 0;
    for (double from = start; from - start < seconds; from = world_.Now()) {
      For(0.1);
      const auto watts = meter_.read();
      if (!watts) return std::nullopt;
      joules += *watts * (world_.Now() - from);
    }
    return joules / (world_.Now() - start);
  }

  Surroundings& world_;
  const PowerMeter& meter_;
  std::function<void()> act_;
};

}  // namespace

std::optional<Energy> MeasureEnergy(Surroundings& world, const PowerMeter& meter, Workload& work,
                                    const Configuration& config) {
  // Below this, the sensor's error would be most of what is left for the launch.
  constexpr double kLeastShare = 0.1;
  double launch_seconds = 0;
  double all_seconds = 0;
  double launches = 0;
  const auto launch = [&] {
    const double start = world.Now();
    launch_seconds += work.Launch(config).host / 1e9;
    all_seconds += world.Now() - start;
    ++launches;
  };
  const auto idle = Repeater(world, meter, [&] { world.Sleep(0.005); }).Watts(1);
  auto busy = Repeater(world, meter, launch).Watts(2);
  const auto setting_up = work.sets_up_each_launch
                              ? Repeater(world, meter, [&] { work.SetUpLaunch(); }).Watts(2)
                              : busy;
  work.Poison(config);
  work.Launch(config);
  work.Verify();
  if (!idle || !busy || !setting_up) return std::nullopt;
  if (work.sets_up_each_launch) {
    const double share = std::min(1.0, launch_seconds / all_seconds);
    busy = (*busy - (1 - share) * *setting_up) / share;
    if (share < kLeastShare || *busy <= 0)
      throw EnergyUnknown("putting its data back before each launch hides the launch's own power");
  }
  return Energy{meter.rail, *busy, *idle, *busy * launch_seconds / launches};
}

}  // namespace malibench

#include "bench/measure/energy.h"

#include <functional>

namespace malibench {
namespace {

struct Window {
  double watts = 0;
  double seconds_each = 0;  // For one act.
};

// Repeats an act, and keeps count.
class Repeater {
 public:
  Repeater(Surroundings& world, const PowerMeter& meter, std::function<void()> act)
      : world_(world), meter_(meter), act_(std::move(act)) {}

  std::optional<Window> Measure(double seconds) {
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
    for (bool first = true; first || world_.Now() < end; first = false) {
      act_();
      ++acts_;
    }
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

  std::optional<Window> ByCounter(double seconds) {
    const auto start = NextJump();
    acts_ = 0;
    For(seconds);
    const auto end = NextJump();
    if (!start || !end || end->joules <= start->joules) return std::nullopt;
    return Window{(end->joules - start->joules) / (end->at - start->at),
                  (end->at - start->at) / acts_};
  }

  std::optional<Window> ByReadings(double seconds) {
    const double start = world_.Now();
    double joules = 0;
    acts_ = 0;
    for (double from = start; from - start < seconds; from = world_.Now()) {
      For(0.1);
      const auto watts = meter_.read();
      if (!watts) return std::nullopt;
      joules += *watts * (world_.Now() - from);
    }
    const double length = world_.Now() - start;
    return Window{joules / length, length / acts_};
  }

  Surroundings& world_;
  const PowerMeter& meter_;
  std::function<void()> act_;
  double acts_ = 0;
};

}  // namespace

std::optional<Energy> MeasureEnergy(Surroundings& world, const PowerMeter& meter, Workload& work,
                                    const Configuration& config) {
  const auto idle = Repeater(world, meter, [&] { world.Sleep(0.005); }).Measure(1);
  const auto busy = Repeater(world, meter, [&] { work.Launch(config); }).Measure(2);
  work.Poison(config);
  work.Launch(config);
  work.Verify();
  if (!idle || !busy) return std::nullopt;
  return Energy{meter.rail, busy->watts, idle->watts, busy->watts * busy->seconds_each};
}

}  // namespace malibench

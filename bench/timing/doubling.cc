#include "bench/timing/doubling.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/sample.h"
#include "base/units.h"

namespace malibench {

bool IsAboutDouble(double ratio) { return std::abs(ratio - 2) <= 0.25; }
bool IsHardlyMore(double ratio) { return ratio < 1.25; }

double DoubledSteps(Workload& whole, Workload& half, const Configuration& config,
                    const Reading& floor, bool on_host) {
  constexpr int kMostPairs = 25;
  const Configuration shape = half.Ready(config);
  half.Poison(shape);
  half.Launch(shape);
  half.Verify();
  const auto time = [&](Workload& workload, const Configuration& at) {
    const Reading reading = workload.Launch(at);
    const bool on_device = reading.device && !on_host;
    return std::max(
        1.0, on_device ? *reading.device - floor.device.value_or(0) : reading.host - floor.host);
  };
  // A stall spoils a pair and leaves the quickest launches alone. A moving clock does the opposite.
  Sample wholes;
  Sample halves;
  Sample pairs;
  double ratio = 0;
  const auto is_settled = [&](int count) {
    return count == 1 ? std::abs(ratio - 2) < 0.03 : IsAboutDouble(ratio);
  };
  for (int pair = 0; pair < kMostPairs && !is_settled(pair); ++pair) {
    wholes.push_back(time(whole, config));
    halves.push_back(time(half, shape));
    pairs.push_back(wholes.back() / halves.back());
    ratio = std::ranges::min({Median(pairs), std::ranges::min(wholes) / std::ranges::min(halves)},
                             {}, [](double one) { return std::abs(one - 2); });
  }
  return ratio;
}

void RequireGrowth(double ratio) {
  if (!IsHardlyMore(ratio)) return;
  throw std::runtime_error(
      Format("twice the steps took {} the time, so the time is not that of the steps. The "
             "compiler may have merged them, or the timer may be wrong",
             FormatRatio(ratio)));
}

}  // namespace malibench

#include "bench/measure/timer.h"

#include <cmath>

#include "base/format.h"
#include "kernels/probes/probes.h"

namespace malibench {
namespace {

std::pair<uint64_t, uint64_t> Ends(const Stamps& stamps, Interval interval) {
  switch (interval) {
    case Interval::kQueuedToSubmit:
      return {stamps.queued, stamps.submitted};
    case Interval::kSubmitToStart:
      return {stamps.submitted, stamps.started};
    case Interval::kQueuedToStart:
      return {stamps.queued, stamps.started};
    default:
      return {stamps.started, stamps.ended};
  }
}

}  // namespace

std::optional<double> DeviceTime(const PassTimes& pass, Interval interval, uint64_t resolution_ns) {
  if (pass.stamps.empty() || interval == Interval::kHost) return std::nullopt;
  const auto tick = static_cast<double>(std::clamp<uint64_t>(resolution_ns, 1, 1'000'000));
  double total = 0;
  for (const Stamps& stamps : pass.stamps) {
    const auto [from, to] = Ends(stamps, interval);
    if (from == 0 || to < from) return std::nullopt;
    total += static_cast<double>(to - from);
  }
  // A command cannot outlast the wait for it, nor run for no time unless a coarse clock missed it.
  const bool missed = total == 0 && (interval != Interval::kStartToEnd || pass.host < 1000 * tick);
  if (total > 1.02 * pass.host + 2 * tick * static_cast<double>(pass.stamps.size()))
    return std::nullopt;
  if (total == 0 && !missed) return std::nullopt;
  return missed ? tick : total;
}

TimerVerdict TestTimer(Device& device) {
  constexpr double kLongEnough = 5e6;
  constexpr uint32_t kMostSteps = 1 << 24;
  constexpr double kLeastShare = 0.5;
  const uint64_t resolution = device.profile().info.timer_resolution_ns;
  double share = 0;
  for (uint32_t steps = 1024, long_tries = 0; steps <= kMostSteps && long_tries < 2; steps *= 4) {
    Executor spin(device, Spin(steps));
    spin.Use(ProbeShape());
    double shortest = INFINITY;
    share = 0;
    // A busy host wakes late, so take the closest of a few.
    for (int attempt = 0; attempt < 3; ++attempt) {
      const PassTimes pass = spin.Pass(false);
      if (pass.stamps.empty()) return {false, "the driver gives no event times"};
      shortest = std::min(shortest, pass.host);
      share = std::max(share,
                       DeviceTime(pass, Interval::kStartToEnd, resolution).value_or(0) / pass.host);
    }
    if (shortest < kLongEnough) continue;
    if (share >= kLeastShare)
      return {true, Format("events span {:.0f}% of the host's wait", 100 * share)};
    ++long_tries;
  }
  if (share == 0) return {false, "the driver's event times are impossible"};
  return {false, "the driver's event times are far shorter than the host's wait"};
}

}  // namespace malibench

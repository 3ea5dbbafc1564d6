#include "bench/timing/launcher.h"

#include <algorithm>
#include <utility>

namespace malibench {
namespace {

// Governors look at the load every 50 or 100 ms, and lower the clock for a tenth of that in
// idleness.
constexpr double kLongestPause = 0.01;
constexpr double kGovernorWindow = 0.15;

// The quickest that keeps the device busy between launches, or else the slowest.
Candidate* BestLoad(const std::vector<Candidate*>& candidates) {
  return std::ranges::min(candidates, {}, [](const Candidate* one) {
    return std::tuple(!one->workload->loads_device, one->IsBrief(),
                      one->IsBrief() ? -one->quickest : one->quickest);
  });
}

}  // namespace

Reading Launcher::Launch(Candidate& candidate) {
  if (rig_.Now() - last_end_ > kLongestPause) warm_ = false;
  rig_.SetCurrentTrial(candidate.trial_index);
  const Reading reading = candidate.workload->Launch(candidate.config);
  candidate.quickest = std::min(candidate.quickest, reading.host);
  if (candidate.workload->loads_device) busy_ += reading.device.value_or(reading.host) / 1e9;
  last_ = &candidate;
  last_end_ = rig_.Now();
  return reading;
}

void Launcher::LeadIn(Candidate& candidate) {
  if (last_ != &candidate) Launch(candidate);
}

Readings Launcher::LaunchFor(Candidate& candidate, double seconds,
                             const std::function<bool(const Readings&)>& wants_more) {
  Readings readings;
  const double end = rig_.Now() + seconds;
  do {
    const Reading reading = Launch(candidate);
    readings.host.push_back(reading.host);
    if (reading.device) readings.device.push_back(*reading.device);
    readings.best.push_back(reading.device.value_or(reading.host));
  } while (rig_.Now() < end || (wants_more && wants_more(readings)));
  return readings;
}

void Launcher::WarmUp(const std::vector<Candidate*>& candidates) {
  constexpr double kGain = 0.97;
  constexpr double kAtTop = 0.98;
  constexpr double kLongest = 3;
  for (Candidate* candidate : candidates) {
    if (std::isinf(candidate->quickest)) Launch(*candidate);
  }
  if (warm_ && rig_.Now() - last_end_ <= kLongestPause) return;
  Candidate& load = *BestLoad(candidates);
  const ClockState clock = rig_.Sense().gpu;
  const bool at_top = clock.mhz && clock.max_mhz && *clock.mhz >= kAtTop * *clock.max_mhz;
  // A governor that shows the top clock may be about to act on the pause that has just ended.
  const bool governed = clock.governor.value_or("performance") != "performance";
  const bool ramps = gpu_ && load.workload->loads_device && (!at_top || governed);
  const double window = ramps ? kGovernorWindow : 0.004;
  const double least = ramps ? least_warm_up_ : 0;
  const double start = rig_.Now();
  double last_gain = 0;
  // Without a ramp to wait for, one long launch is all that it takes.
  double best = ramps || load.quickest < 1e7 ? Median(LaunchFor(load, window).best) : 0;
  while (best > 0 && rig_.Now() - start < kLongest) {
    const double time = Median(LaunchFor(load, window).best);
    const double elapsed = rig_.Now() - start;
    if (time < kGain * best) {
      last_gain = elapsed;
    } else if (elapsed >= least) {
      break;
    }
    best = std::min(best, time);
  }
  if (ramps) least_warm_up_ = std::clamp(last_gain, 2 * kGovernorWindow, 1.0);
  warm_ = true;
}

double Launcher::TakeLoad() {
  const double now = rig_.Now();
  return std::exchange(busy_, 0) / std::max(1e-9, now - std::exchange(load_since_, now));
}

}  // namespace malibench

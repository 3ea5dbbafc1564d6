#include "bench/timing/checked_launch.h"

#include <algorithm>
#include <stdexcept>

#include "base/format.h"
#include "base/sample.h"
#include "base/units.h"

namespace malibench {
namespace {

struct CheckedLaunch {
  Reading reading;
  double pause = 0;  // The seconds for which the device stood idle before it.
};

CheckedLaunch LaunchChecked(Launcher& launcher, Candidate& candidate, double pause_start) {
  launcher.rig().SetCurrentTrial(candidate.trial_index);
  candidate.workload->Poison(candidate.config);
  const double pause = launcher.rig().Now() - pause_start;
  const Reading reading = launcher.Launch(candidate);
  candidate.workload->Verify();
  return {reading, pause};
}

}  // namespace

Reading CheckOutput(Launcher& launcher, Candidate& candidate) {
  return LaunchChecked(launcher, candidate, 0).reading;
}

// An honest checked launch is slower too: the clock drops while the outputs are poisoned, the cache
// is cold, and any one launch may stall. So a slow one is repeated, beside launches that follow the
// same pause and no write. A busy host stalls those too, so most of them must be slow to excuse it.
void CheckLikeTimed(Launcher& launcher, Candidate& candidate, const Timing& timing) {
  constexpr size_t kAttempts = 12;
  constexpr size_t kFewestPaused = 3;
  const Workload& workload = *candidate.workload;
  Rig& rig = launcher.rig();
  // What a busy host adds to its wait for a launch is no part of the work.
  const double slack = 4 * std::min(workload.host_floor, 2.5e5);
  double checked = INFINITY;
  const auto is_like = [&](double usual) {
    return checked <= (workload.in_cache ? 16 : 4) * usual + slack;
  };
  Sample paused;
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    const auto [reading, pause] = LaunchChecked(launcher, candidate, rig.Now());
    checked =
        std::min(checked, timing.on_host ? reading.host : reading.device.value_or(reading.host));
    if (is_like(timing.time)) return;
    rig.Sleep(pause);
    const Reading unwritten = launcher.Launch(candidate);
    // The events of a launch that the host was late for are rejected, and its wait proves nothing.
    if (timing.on_host || unwritten.device)
      paused.push_back(timing.on_host ? unwritten.host : *unwritten.device);
    if (paused.size() >= kFewestPaused && is_like(std::ranges::min(paused))) return;
  }
  if (paused.size() >= kAttempts / 2 && is_like(Quantile(paused, 0.4))) return;
  throw std::runtime_error(
      Format("the checked launch took {} as long as the timed ones, so they cannot have done the "
             "same work. The driver may skip work whose inputs have not changed",
             FormatRatio(checked / timing.time)));
}

}  // namespace malibench

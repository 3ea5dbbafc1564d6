#include "bench/measure/checked_launch.h"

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
  launcher.world().Focus(candidate.seat);
  candidate.work->Poison(candidate.config);
  const double pause = launcher.world().Now() - pause_start;
  const Reading reading = launcher.Launch(candidate);
  candidate.work->Verify();
  return {reading, pause};
}

}  // namespace

void CheckOutput(Launcher& launcher, Candidate& candidate) {
  LaunchChecked(launcher, candidate, 0);
}

// An honest checked launch is slower too: the clock drops while the outputs are poisoned, the cache
// is cold, and any one launch may stall. So a slow one is repeated, beside launches that follow the
// same pause and no write. A busy host stalls those too, so most of them must be slow to excuse it.
void CheckLikeTimed(Launcher& launcher, Candidate& candidate, const Timing& timing) {
  constexpr size_t kAttempts = 12;
  constexpr size_t kFewestPaused = 3;
  const Workload& work = *candidate.work;
  Surroundings& world = launcher.world();
  // What a busy host adds to its wait for a launch is no part of the work.
  const double slack = 4 * std::min(work.host_floor, 2.5e5);
  double checked = INFINITY;
  const auto is_like = [&](double usual) {
    return checked <= (work.in_cache ? 16 : 4) * usual + slack;
  };
  Sample paused;
  for (size_t attempt = 0; attempt < kAttempts; ++attempt) {
    const auto [reading, pause] = LaunchChecked(launcher, candidate, world.Now());
    checked =
        std::min(checked, timing.on_host ? reading.host : reading.device.value_or(reading.host));
    if (is_like(timing.time)) return;
    world.Sleep(pause);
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

#include "bench/measure/checked_launch.h"

#include <algorithm>
#include <stdexcept>

#include "base/format.h"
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
// same pause and no write.
void CheckLikeTimed(Launcher& launcher, Candidate& candidate, const Timing& timing) {
  constexpr int kAttempts = 8;
  const Workload& work = *candidate.work;
  Surroundings& world = launcher.world();
  const auto time = [&](const Reading& reading) {
    return timing.on_host ? reading.host : reading.device.value_or(reading.host);
  };
  // A busy host is slow to wake, which lengthens no time of the device's own.
  const double slack = 4 * (timing.on_host ? work.host_floor : std::min(work.host_floor, 2.5e5));
  double checked = INFINITY;
  Sample paused;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const CheckedLaunch launch = LaunchChecked(launcher, candidate, world.Now());
    checked = std::min(checked, time(launch.reading));
    std::ranges::sort(paused, std::greater());
    const double usual = paused.size() < 2 ? timing.time : std::max(timing.time, paused[1]);
    if (checked <= (work.in_cache ? 16 : 4) * usual + slack) return;
    world.Sleep(launch.pause);
    paused.push_back(time(launcher.Launch(candidate)));
  }
  throw std::runtime_error(
      Format("the checked launch took {} as long as the timed ones, so they cannot have done the "
             "same work. The driver may skip work whose inputs have not changed",
             FormatRatio(checked / timing.time)));
}

}  // namespace malibench

#include "bench/execute/fitting.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

Configuration FirstThatRuns(Workload& workload, const std::vector<Configuration>& seeds) {
  for (size_t i = 0;; ++i) {
    try {
      return workload.Ready(seeds[i]);
    } catch (const ShapeLost&) {
      if (i + 1 == seeds.size()) throw;
    }
  }
}

// A stall only ever lengthens a launch, so the shortest counts.
double QuickestLaunch(DeviceRig& rig, const Case& bench_case, const Params& params,
                      ArrayPool& pool) {
  DeviceWorkload workload(rig, bench_case, params, pool);
  const Configuration shape =
      FirstThatRuns(workload, SpaceFor(rig.device.profile(), bench_case).seeds);
  double time = INFINITY;
  for (int attempt = 0; attempt < 3; ++attempt) time = std::min(time, workload.Launch(shape).host);
  return time;
}

constexpr double kDrownsFixedCost = 16;

// A fitted time is scaled up, and with it what a launch costs whatever its work. Gives the seconds
// that make that cost small, from the `time` that `params` took. Throws Unsupported.
double SecondsToDrownFixedCost(DeviceRig& rig, const Case& bench_case, Params params, double time) {
  constexpr double kLongestSeconds = 2;
  params.work *= 4;
  if (params.work > bench_case.fit->most || !rig.sizing.Fits(bench_case.plan(params).Arrays()))
    return 0;
  double fixed = 0;
  try {
    ArrayPool pool;
    fixed = std::min(time, (4 * time - QuickestLaunch(rig, bench_case, params, pool)) / 3);
  } catch (const ClError& error) {
    if (!IsLackOfRoom(error)) throw;
  }
  if (fixed > time / 2 && fixed / 1e9 > kLongestSeconds / 8) {
    throw Unsupported(
        Format("a launch takes {} whatever its work, which hides the work's own time. The driver "
               "may be compiling it at every launch",
               FormatTime(fixed)));
  }
  return std::min(kDrownsFixedCost * fixed / 1e9, kLongestSeconds);
}

}  // namespace

bool IsLackOfRoom(const ClError& error) {
  return CaughtIs<NoRoom>() || error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
         error.code() == CL_OUT_OF_HOST_MEMORY;
}

std::string CureForLackOfRoom(DeviceRig& rig, const Case& bench_case) {
  if (bench_case.SmallPlan().sizes)
    return "The device has no room for its arrays. Lower a size, with --set if you like";
  if (!bench_case.size || bench_case.size->exact)
    return "The device has no room for its arrays. Close other programs that use it";
  Params params = rig.sizing.ParamsFor(bench_case);
  params.grid.reset();
  const uint64_t refused = params.array_bytes;
  for (params.array_bytes = std::bit_floor(refused - 1); params.array_bytes >= 4 * kKiB;
       params.array_bytes /= 2) {
    try {
      ArrayPool pool;
      QuickestLaunch(rig, bench_case, params, pool);
      return Format("The device has no room for arrays of {}, and --size {} fits",
                    FormatBytes(refused), SizeName(params.array_bytes));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return "The device has no room at any --size. Close other programs that use it";
}

uint64_t FittedWork(DeviceRig& rig, const Case& bench_case, ArrayPool& shared) {
  const Fit& fit = bench_case.fit.value();
  constexpr double kLargestGrowth = 256;
  Params params = rig.sizing.ParamsFor(bench_case);
  const Profile& profile = rig.device.profile();
  const uint64_t most = fit.most * fit.Grain(profile.info);
  // Where a launch is slow to start, it must be longer for that not to show.
  const double floor = rig.timer().floor().host / 1e9;
  const double longest =
      profile.behaviour.longest_launch_seconds.value_or(std::max(0.1, 16 * floor));
  const double drowns_floor = std::min(40 * floor, longest / 2);
  double seconds = std::max(fit.launch_seconds, fit.per_step ? drowns_floor : 0);
  double quickest = INFINITY;  // No less than what a launch costs whatever its steps.
  // The last amount is tried too, unless it needs no more memory than the one before.
  for (uint64_t allocated = 0; params.work < most || !fit.per_step;) {
    // More steps need no other arrays.
    ArrayPool own;
    double time = 0;
    try {
      time = QuickestLaunch(rig, bench_case, params, fit.per_step ? shared : own);
    } catch (const ClError& error) {
      if (!IsLackOfRoom(error) || allocated == 0) throw;
      return allocated;
    }
    if (allocated == 0 && !fit.per_step && kDrownsFixedCost * time > seconds * 1e9)
      seconds = std::max(seconds, SecondsToDrownFixedCost(rig, bench_case, params, time));
    allocated = params.work;
    if (params.work >= most) break;
    const double growth = std::clamp(seconds * 1e9 / time, 1.0, kLargestGrowth);
    Params next = params;
    next.work = std::min(most, next.work * std::bit_floor(static_cast<uint64_t>(growth)));
    while (next.work > params.work && !rig.sizing.Fits(bench_case.plan(next).Arrays()))
      next.work /= 2;
    quickest = std::min(quickest, time);
    const bool steps_show = time > 4 * quickest && time > 16 * rig.timer().floor().host;
    // Steps made this time, so it foretells that of more.
    if (fit.per_step && steps_show && growth < kLargestGrowth) return next.work;
    if (next.work <= params.work) {
      // A stall or the kernel's own set-up may have made it. Four times the steps will tell.
      next.work = 4 * params.work;
      if (!fit.per_step || next.work > most || 8 * time > longest * 1e9 ||
          !rig.sizing.Fits(bench_case.plan(next).Arrays()) ||
          QuickestLaunch(rig, bench_case, next, shared) > 3.4 * time)
        break;
    }
    params = next;
  }
  return params.work;
}

}  // namespace malibench

#include "bench/measure/device_work.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ctime>

#include "base/error.h"
#include "base/format.h"
#include "base/sample.h"
#include "bench/measure/faults.h"
#include "model/outcome.h"

namespace malibench {
namespace {

// Of all this process's threads, the driver's included.
double ProcessorSeconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

Configuration FirstThatRuns(Workload& work, const std::vector<Configuration>& seeds) {
  for (size_t i = 0;; ++i) {
    try {
      return work.Ready(seeds[i]);
    } catch (const ShapeLost&) {
      if (i + 1 == seeds.size()) throw;
    }
  }
}

}  // namespace

Space SpaceFor(const Profile& profile, const Case& known, bool tune) {
  Space space =
      tune || profile.behaviour.search_group_sizes ? known.space : known.space.Fixing(kGroup);
  if (known.overflows) {
    const auto overflows = std::bind_front(known.overflows, std::cref(profile.info));
    space.constraints.push_back({std::not_fn(overflows)});
    std::erase_if(space.extras, overflows);
  }
  if (tune || !known.is_likely) return space;
  space.constraints.push_back({std::bind_front(known.is_likely, std::cref(profile.info))});
  std::erase_if(space.seeds, [&](const Configuration& seed) { return !space.Allows(seed); });
  if (space.seeds.empty()) space.seeds = {space.All().at(0)};
  return space;
}

std::string OptionsFor(const Profile& profile, const Plan& plan) {
  const bool past_cache = Footprint(plan.Arrays()) / 2 >= profile.info.cache_bytes;
  return past_cache && !plan.as_given ? profile.behaviour.options_past_cache : "";
}

DeviceWork::DeviceWork(Device& device, const Timer& timer, const Case& known, const Params& params,
                       ArrayPool& pool)
    : device_(device),
      timer_(timer),
      known_(known),
      params_(params),
      executor_(device, known.plan(params), OptionsFor(device.profile(), known.plan(params)),
                pool) {
  const Plan& plan = executor_.plan();
  loads_device = plan.interval == Interval::kStartToEnd;
  in_cache = Footprint(plan.Arrays()) <= device.profile().info.cache_bytes;
  host_floor = timer.floor().host;
  sets_up_each_launch = executor_.SetsUpEachPass();
  // One point of a curve has its neighbours to bear it out.
  if (known.fit && known.fit->per_step && known.size && known.size->exact) most_seconds = 0.06;
  if (!plan.as_given) return;
  try {
    executor_.LearnExpected();
  } catch (const Unsupported& lack) {
    throw Unsupported(known.check == "consistent"
                          ? lack.what()
                          : Format("the reference kernel cannot run: {}", lack.what()));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        Format("nothing can be checked against {}: {}", CheckedAgainst(known.check), error.what()));
  }
}

void DeviceWork::CheckEachShape() {
  if (trial_) return;
  trial_params_ = known_.AwkwardParams();
  trial_params_.device = params_.device;
  trial_params_.work = std::min(trial_params_.work, params_.work);
  trial_.emplace(device_, known_.plan(trial_params_), executor_.options());
}

Configuration DeviceWork::Ready(const Configuration& wanted) {
  try {
    Configuration shape = executor_.Use(wanted);
    suspect_ = {trial_params_, shape, executor_.options()};
    if (trial_ && !tried_.contains(shape)) trial_->Check(shape);
    tried_.insert(shape);
    return shape;
  } catch (const Unsupported& lack) {
    throw ShapeLost(lack.what(), /*lacking=*/true, IsDriverError(lack));
  } catch (const InputError& error) {
    throw ShapeLost(error.what(), /*lacking=*/false);
  } catch (const BuildError& error) {
    throw ShapeLost(error.what(), /*lacking=*/false, IsDriverError(error));
  } catch (const GroupRefused& error) {
    throw ShapeLost(error.what(), /*lacking=*/false, IsDriverError(error));
  }
}

Reading DeviceWork::Launch(const Configuration& config) {
  executor_.Use(config);
  const bool on_processor = device_.profile().info.type == "cpu";
  const double start = on_processor ? ProcessorSeconds() : 0;
  const PassTimes pass = executor_.Pass();
  if (on_processor) {
    processor_seconds_ += ProcessorSeconds() - start;
    host_seconds_ += pass.host / 1e9;
  }
  commands_ = std::max<size_t>(1, pass.stamps.size());
  return timer_.Read(pass, executor_.plan().interval);
}

std::optional<double> DeviceWork::CoreShare() const {
  if (host_seconds_ == 0) return std::nullopt;
  return processor_seconds_ / host_seconds_ / std::max(1U, device_.profile().info.compute_units);
}

void DeviceWork::Poison(const Configuration& config) {
  suspect_ = {params_, executor_.Use(config), executor_.options()};
  executor_.Poison();
}

std::optional<double> DeviceWork::PreparationTime(const Configuration& config) {
  if (executor_.plan().preparation.empty() || executor_.plan().prepares_each_pass)
    return std::nullopt;
  executor_.Use(config);
  Sample times(3);
  for (double& time : times) {
    const Reading reading = timer_.Read(executor_.Prepare(), Interval::kStartToEnd);
    time = timer_.verdict().trusted ? reading.device.value_or(reading.host) : reading.host;
  }
  return Median(times);
}

namespace {

// A stall only ever lengthens a launch, so the shortest counts.
double QuickestLaunch(Device& device, const Timer& timer, const Case& known, const Params& params,
                      ArrayPool& pool) {
  DeviceWork work(device, timer, known, params, pool);
  const Configuration shape = FirstThatRuns(work, SpaceFor(device.profile(), known, false).seeds);
  double time = INFINITY;
  for (int attempt = 0; attempt < 3; ++attempt) time = std::min(time, work.Launch(shape).host);
  return time;
}

constexpr double kDrownsFixedCost = 16;

// A fitted time is scaled up, and with it what a launch costs whatever its work. Gives the seconds
// that make that cost small, from the `time` that `params` took. Throws Unsupported.
double SecondsToDrownFixedCost(Device& device, const Timer& timer, const Sizing& sizing,
                               const Case& known, Params params, double time) {
  constexpr double kLongestSeconds = 2;
  params.work *= 4;
  if (params.work > known.fit->most || !sizing.Fits(known.plan(params).Arrays())) return 0;
  double fixed = 0;
  try {
    ArrayPool pool;
    fixed = std::min(time, (4 * time - QuickestLaunch(device, timer, known, params, pool)) / 3);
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
  return dynamic_cast<const NoRoom*>(&error) != nullptr ||
         error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
}

std::string CureForLackOfRoom(Device& device, const Timer& timer, const Sizing& sizing,
                              const Case& known) {
  if (!known.check.empty())
    return "The device has no room for its arrays. Lower a size, with --set if you like";
  if (!known.size || known.size->exact)
    return "The device has no room for its arrays. Close other programs that use it";
  Params params = sizing.ParamsFor(known);
  params.grid.reset();
  const uint64_t refused = params.array_bytes;
  for (params.array_bytes = std::bit_floor(refused - 1); params.array_bytes >= 4 * kKiB;
       params.array_bytes /= 2) {
    try {
      ArrayPool pool;
      QuickestLaunch(device, timer, known, params, pool);
      return Format("The device has no room for arrays of {}, and --size {} fits",
                    FormatBytes(refused), SizeName(params.array_bytes));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return "The device has no room at any --size. Close other programs that use it";
}

uint64_t FittedWork(Device& device, const Timer& timer, const Sizing& sizing, const Case& known,
                    const Fit& fit, ArrayPool& shared) {
  constexpr double kLargestGrowth = 256;
  Params params = sizing.ParamsFor(known);
  const Profile& profile = device.profile();
  const uint64_t most = fit.most * fit.Grain(profile.info);
  // Where a launch is slow to start, it must be longer for that not to show.
  const double floor = timer.floor().host / 1e9;
  const double longest =
      profile.behaviour.longest_launch_seconds.value_or(std::max(0.1, 16 * floor));
  const double drowns_floor = std::min(40 * floor, longest / 2);
  double seconds = std::max(fit.launch_seconds, fit.per_step ? drowns_floor : 0);
  // The last amount is tried too, unless it needs no more memory than the one before.
  for (uint64_t allocated = 0; params.work < most || !fit.per_step;) {
    // More steps need no other arrays.
    ArrayPool own;
    double time = 0;
    try {
      time = QuickestLaunch(device, timer, known, params, fit.per_step ? shared : own);
    } catch (const ClError& error) {
      if (!IsLackOfRoom(error) || allocated == 0) throw;
      return allocated;
    }
    if (allocated == 0 && !fit.per_step && kDrownsFixedCost * time > seconds * 1e9)
      seconds =
          std::max(seconds, SecondsToDrownFixedCost(device, timer, sizing, known, params, time));
    allocated = params.work;
    if (params.work >= most) break;
    const double growth = std::clamp(seconds * 1e9 / time, 1.0, kLargestGrowth);
    Params next = params;
    next.work = std::min(most, next.work * std::bit_floor(static_cast<uint64_t>(growth)));
    while (next.work > params.work && !sizing.Fits(known.plan(next).Arrays())) next.work /= 2;
    if (next.work <= params.work) break;
    // Steps alone made this time, so it foretells that of more.
    if (fit.per_step && growth < kLargestGrowth && time > 16 * timer.floor().host) return next.work;
    params = next;
  }
  return params.work;
}

std::string Diagnose(Device& device, const Case& known, const DeviceWork::Suspect& suspect) {
  const Plan plan = known.plan(suspect.params);
  if (KernelsIn(plan.steps).empty()) return "";
  if (plan.as_given)
    return ". 'malibench check --manifest' tells a fault of the kernel from one of the driver";
  const std::string where = Format(", at shape {}. ", suspect.shape.Text());
  try {
    Executor(device, plan, suspect.options + " -cl-opt-disable").Check(suspect.shape);
    return where + "With -cl-opt-disable it is right, so suspect the driver's optimiser";
  } catch (const WrongResult&) {
    return where + "With -cl-opt-disable it is wrong too";
  } catch (const std::exception&) {
    return where + "With -cl-opt-disable it does not run";
  }
}

}  // namespace malibench

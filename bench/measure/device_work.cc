#include "bench/measure/device_work.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <ctime>

#include "base/error.h"
#include "base/format.h"
#include "base/sample.h"
#include "model/outcome.h"

namespace malibench {
namespace {

std::string OptionsFor(const Profile& profile, const Plan& plan) {
  const bool past_cache = Footprint(plan.Arrays()) / 2 >= profile.info.cache_bytes;
  return past_cache && !plan.as_given ? profile.behaviour.options_past_cache : "";
}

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
  if (!plan.as_given) return;
  try {
    executor_.LearnExpected();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        Format("nothing can be checked against {}: {}", CheckedAgainst(known.check), error.what()));
  }
}

void DeviceWork::CheckEachShape() {
  if (trial_) return;
  trial_params_ = known_.AwkwardParams();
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
    throw ShapeLost(lack.what(), /*lacking=*/true);
  } catch (const InputError& error) {
    throw ShapeLost(error.what(), /*lacking=*/false);
  } catch (const ClError& error) {
    if (error.code() != CL_BUILD_PROGRAM_FAILURE) throw;
    throw ShapeLost(error.what(), /*lacking=*/false);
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
  if (executor_.plan().preparation.empty()) return std::nullopt;
  executor_.Use(config);
  Sample times(3);
  for (double& time : times) {
    const Reading reading = timer_.Read(executor_.Prepare(), Interval::kStartToEnd);
    time = timer_.verdict().trusted ? reading.device.value_or(reading.host) : reading.host;
  }
  return Median(times);
}

uint64_t FittedWork(Device& device, const Timer& timer, const Sizing& sizing, const Case& known,
                    const Fit& fit) {
  constexpr double kLargestGrowth = 256;
  Params params = sizing.ParamsFor(known);
  while (params.work < fit.most) {
    ArrayPool pool;
    DeviceWork work(device, timer, known, params, pool);
    const Configuration shape = FirstThatRuns(work, known.space.seeds);
    // A stall only ever lengthens a launch, so the shortest counts.
    double time = INFINITY;
    for (int attempt = 0; attempt < 3; ++attempt) time = std::min(time, work.Launch(shape).host);
    const double growth = std::clamp(fit.launch_seconds * 1e9 / time, 1.0, kLargestGrowth);
    Params next = params;
    next.work = std::min(fit.most, next.work * std::bit_floor(static_cast<uint64_t>(growth)));
    while (next.work > params.work && !sizing.Fits(known.plan(next).Arrays())) next.work /= 2;
    if (next.work <= params.work) break;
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

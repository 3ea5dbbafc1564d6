#include "bench/measure/measurer.h"

#include <bit>
#include <set>

#include "base/format.h"
#include "bench/measure/annotate.h"
#include "platform/sensors/cpus_and_memory.h"
#include "platform/vendors/quirks.h"

namespace malibench {

struct Measurer::Attempt {
  const Case& known;
  Choices choices;
  Params params;
  std::string options;
  std::unique_ptr<Executor> executor;
  // What was being checked, should it come out wrong.
  Params checked_params;
  Configuration checked_shape;
  BoardState board;  // Under load, just before the last sample.
};

namespace {

SamplingLimits LimitsFor(Effort effort) {
  if (effort == Effort::kThorough) return {};
  if (effort == Effort::kGlance) return {1, 2, 20, 0.001, 0.005};
  return {1, 4, 100, 0.002, 0.03};
}

SamplingLimits LimitsFor(const Settings& settings) {
  SamplingLimits limits;
  if (settings.iterations) limits.least = limits.most = *settings.iterations;
  if (settings.min_time) {
    limits.least_seconds = limits.most_seconds = *settings.min_time;
    limits.most = 1'000'000;
  }
  return limits;
}

}  // namespace

Measurer::Measurer(Device& device, const Settings& settings)
    : device_(device),
      settings_(settings),
      sizing_(device.profile(), HostMemoryBytes(), settings.size),
      thermostat_([&device] { return ReadBoardState(device.profile().behaviour); },
                  device.profile().info.type == "gpu", settings.cool_down) {}

Reading Measurer::Read(const PassTimes& pass, Interval interval) {
  if (!timer_ || !timer_->trusted) return {pass.host};
  return {pass.host, DeviceTime(pass, interval, device_.profile().info.timer_resolution_ns)};
}

void Measurer::Allocate(Attempt& attempt) const {
  attempt.executor.reset();
  Plan plan = attempt.known.plan(attempt.params);
  const uint64_t needed = sizing_.HostBytes(plan);
  if (const auto available = AvailableHostMemoryBytes(); available && needed > *available) {
    throw std::runtime_error(
        Format("it needs {} of memory, and {} is available. Close other programs, or lower --size",
               FormatBytes(needed), FormatBytes(*available)));
  }
  const Profile& profile = device_.profile();
  const bool past_cache = Footprint(plan) / 2 >= profile.info.cache_bytes;
  attempt.options = past_cache ? profile.behaviour.options_past_cache : "";
  attempt.executor = std::make_unique<Executor>(device_, std::move(plan), attempt.options);
}

// Grows the work while a launch stays short and the arrays fit.
void Measurer::FitWork(Attempt& attempt, const Fit& fit) {
  constexpr double kLargestGrowth = 256;
  while (attempt.params.work < fit.most) {
    Executor& executor = *attempt.executor;
    executor.Use(attempt.known.space.seeds[0]);
    const Timing timing = TakeSamples(attempt.known.name(), {2, 2, 2}, [&](bool) {
      return Read(executor.Pass(false), executor.plan().interval);
    });
    const double growth = std::clamp(fit.launch_seconds * 1e9 / timing.time, 1.0, kLargestGrowth);
    Params next = attempt.params;
    next.work = std::min(fit.most, next.work * std::bit_floor(static_cast<uint64_t>(growth)));
    while (next.work > attempt.params.work && !sizing_.Fits(attempt.known.plan(next)))
      next.work /= 2;
    if (next.work <= attempt.params.work) return;
    attempt.params = next;
    Allocate(attempt);
  }
}

// A kernel that does nothing would win, so no time is kept until a small trial of its shape is
// right.
std::vector<Trial> Measurer::Search(Attempt& attempt) {
  const Case& known = attempt.known;
  Executor& executor = *attempt.executor;
  attempt.checked_params = known.AwkwardParams();
  attempt.checked_params.work = std::min(attempt.checked_params.work, attempt.params.work);
  Executor trial(device_, known.plan(attempt.checked_params), attempt.options);
  std::set<Configuration> checked;
  const auto time = [&](const Configuration& wanted, Effort effort) {
    executor.Use(wanted);
    const Configuration shape = attempt.checked_shape = executor.shape();
    if (checked.insert(shape).second) trial.Check(shape);
    const Timing timing = TakeSamples(known.name(), LimitsFor(effort), [&](bool) {
      return Read(executor.Pass(false), executor.plan().interval);
    });
    return Trial{shape, timing.time, timing.noise};
  };
  executor.Use(known.space.seeds[0]);
  thermostat_.WarmUp([&] { executor.Pass(false); });
  if (settings_.tune) {
    std::vector<Trial> ranking = FullSearch(known.space, time);
    // A tuning reports the losers too. They are checked last, so that no timing follows a pause.
    attempt.checked_params = attempt.params;
    for (const Trial& tried : ranking) executor.Check(attempt.checked_shape = tried.config);
    return ranking;
  }
  const Behaviour& behaviour = device_.profile().behaviour;
  Space space = known.space;
  if (!behaviour.search_group_sizes) space = space.Fixing(kGroup);
  std::vector<Trial> ranking = ShortSearch(space, behaviour.shapes_to_search, time);
  // Every round repeats this choice, so a poor one would pass for a change in the device.
  if (settings_.rounds > 1) Settle(ranking, time);
  return ranking;
}

// Samples, and once more after a rest if the board was throttled. Either way the last pass is
// checked.
Timing Measurer::SampleSteadily(Attempt& attempt, Measurement& measurement) {
  Executor& executor = *attempt.executor;
  for (bool rested = false;; rested = true) {
    thermostat_.WarmUp([&] { executor.Pass(false); });
    BoardState& board = attempt.board;
    const Timing timing = TakeSamples(attempt.known.name(), LimitsFor(settings_), [&](bool last) {
      if (last) board = thermostat_.Read();
      return Read(executor.Pass(last), executor.plan().interval);
    });
    executor.Verify();
    const auto throttling = thermostat_.Throttling(board);
    if (throttling && !rested && thermostat_.CoolDown()) continue;
    RecordBoard(board, measurement);
    measurement.throttled = throttling.has_value();
    if (throttling) {
      measurement.warnings.push_back("throttled: " + *throttling);
    } else if (const auto low = thermostat_.LowClock(board)) {
      measurement.warnings.push_back(*low);
    }
    return timing;
  }
}

Measurement Measurer::MeasureOrThrow(Attempt& attempt) {
  const Case& known = attempt.known;
  attempt.params = sizing_.ParamsFor(known);
  if (!timer_) timer_ = TestTimer(device_);
  attempt.params.work = attempt.choices.work.value_or(attempt.params.work);
  Allocate(attempt);
  if (known.fit && !attempt.choices.work) FitWork(attempt, *known.fit);

  Measurement measurement;
  if (!attempt.choices.shape && known.space.All().size() > 1) {
    measurement.trials = Search(attempt);
    attempt.choices.shape = measurement.trials[0].config;
  }
  Executor& executor = *attempt.executor;
  executor.Use(attempt.choices.shape.value_or(known.space.All()[0]));
  attempt.checked_params = attempt.params;
  attempt.checked_shape = executor.shape();
  if (!executor.plan().preparation.empty()) {
    const auto prepare = [&](bool last) {
      return Read(executor.Prepare(last), Interval::kStartToEnd);
    };
    measurement.preparation_time =
        TakeSamples(known.name(), LimitsFor(Effort::kBrief), prepare).time;
  }
  const Timing timing = SampleSteadily(attempt, measurement);
  RecordTimer(timing, executor.plan().interval, *timer_, measurement);
  RecordWork(known, attempt.params, executor, timing, measurement);
  RemarkOnRate(executor.plan(), device_.profile().info, attempt.board, measurement);
  return measurement;
}

// Only a diagnosis: the result stays wrong whatever this finds.
std::string Measurer::Diagnose(Attempt& attempt) {
  attempt.executor.reset();
  const Plan plan = attempt.known.plan(attempt.checked_params);
  if (KernelsIn(plan.steps).empty()) return "";
  const std::string where = Format(", at shape {}. ", attempt.checked_shape.Text());
  try {
    Executor(device_, plan, attempt.options + " -cl-opt-disable").Check(attempt.checked_shape);
    return where + "With -cl-opt-disable it is right, so suspect the driver's optimiser";
  } catch (const WrongResult&) {
    return where + "With -cl-opt-disable it is wrong too";
  } catch (const std::exception&) {
    return where + "With -cl-opt-disable it does not run";
  }
}

Outcome Measurer::Measure(const Case& known, const Choices& choices) {
  Attempt attempt{known, choices};
  try {
    return {known.id, MeasureOrThrow(attempt)};
  } catch (const WrongText& wrong) {
    return {known.id, NotMeasured{NotMeasured::kWrongResult, wrong.what()}};
  } catch (const WrongResult& wrong) {
    return {known.id, NotMeasured{NotMeasured::kWrongResult, wrong.what() + Diagnose(attempt)}};
  } catch (const Unsupported& lack) {
    return {known.id, NotMeasured{NotMeasured::kUnsupported, lack.what()}};
  } catch (const std::exception& error) {
    return {known.id, NotMeasured{NotMeasured::kFailed, error.what()}};
  }
}

}  // namespace malibench

#include "bench/worker/annotate.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench {
namespace {

void RecordBoard(const SetTimings& set, Measurement& measurement) {
  const BoardState& board = set.board;
  measurement.metrics.Set(kGpuMhz, board.gpu.mhz);
  measurement.metrics.Set(kMemoryMhz, board.memory.mhz);
  measurement.metrics.Set(kCelsius, board.Celsius());
  measurement.throttled = set.throttling.has_value();
  if (set.rested) measurement.MarkRested();
  if (set.throttling) {
    measurement.warnings.push_back("throttled: " + *set.throttling);
  } else if (set.low_clock) {
    measurement.warnings.push_back(*set.low_clock);
  }
}

void RecordTimer(const Timing& timing, Interval interval, const TimerVerdict& timer,
                 Measurement& measurement) {
  measurement.times.timer = timing.on_host ? TimerKind::kHost : TimerKind::kDevice;
  if (interval == Interval::kHost) return;
  const std::string why = timer.trusted
                              ? "most of the driver's event times disagree with the host's clock"
                              : timer.detail;
  if (timing.on_host && interval != Interval::kStartToEnd) throw Unsupported(why);
  if (timing.on_host) {
    measurement.warnings.push_back("timed on the host, launch included: " + why);
  } else if (timing.rejected >= 3 && 10 * timing.rejected > timing.launches) {
    measurement.warnings.emplace_back(
        "samples whose event times disagree with the host's clock were left out");
  }
}

void RecordWork(const Case& bench_case, DeviceWorkload& workload, Measurement& measurement) {
  const Plan& plan = workload.executor().plan();
  const auto [nominal, run] = workload.NominalAndRun();
  if (plan.useful_bytes) measurement.work.bytes = *plan.useful_bytes / run * nominal;
  if (plan.index_bytes) measurement.work.index_bytes = *plan.index_bytes / run * nominal;
  if (plan.operations) measurement.work.flops = *plan.operations / run * nominal;
  if (plan.accesses) measurement.work.accesses = *plan.accesses / run * nominal;
  measurement.work.transfer = std::ranges::any_of(
      plan.Arrays(), [](const Array& array) { return !IsOnDevice(array->storage); });
  for (const Array& array : workload.executor().arrays()) {
    if (array->scratch)
      measurement.work.scratch_bytes =
          measurement.work.scratch_bytes.value_or(0) + workload.executor().MemoryOf(array).bytes();
  }
  if (bench_case.size) measurement.work.size = workload.params().array_bytes;
  measurement.work.sizes = plan.sizes;
  measurement.work.rereads = plan.rereads;
  measurement.baseline = bench_case.baseline.name();
  measurement.notes = plan.notes;
  measurement.warnings = workload.executor().warnings();
  if (bench_case.fit) {
    measurement.work.fitted = {bench_case.fit->unit, nominal, run};
    if (bench_case.fit->per_step) return;  // Its figure is a rate, or the time of one step.
    if (run < nominal && plan.useful_bytes) {
      measurement.notes.push_back(
          Format("count scaled down from {} to {} {}, to fit the memory and a short launch",
                 nominal, run, bench_case.fit->unit));
    } else if (run < nominal) {
      measurement.notes.push_back(
          Format("the time for {} {}, scaled up from fewer", nominal, bench_case.fit->unit));
    }
  }
}

Launch LaunchRecord(const Kernel& kernel, const Range& range, const Configuration& config,
                    const Executor& executor) {
  const auto used = [&](const Extent& extent) {
    return std::vector(extent.begin(), extent.begin() + range.dimensions);
  };
  return {Format("{} in {}{}", kernel.name, kernel.program.folder, kernel.program.file),
          kernel.program.options(config) + executor.options(),
          range.local ? used(*range.local) : std::vector<uint64_t>(), used(range.global),
          used(range.offset)};
}

std::vector<PipelineLaunch> PipelineRecords(const Executor& executor, const TrialTiming& timed) {
  std::map<uint32_t, std::pair<Range, PipelineLaunch>> by_place;
  for (const BoundLaunch& launch : executor.launches()) {
    auto& [range, record] = by_place[launch.kernel->place];
    if (record.count == 0) {
      range = launch.range;
      record = {LaunchRecord(*launch.kernel, range, timed.config, executor)};
    }
    ++record.count;
    record.range_varies = record.range_varies || launch.range != range;
  }
  double total = 0;
  for (const auto& [place, time] : timed.launch_times) total += time;
  for (const auto& [place, time] : timed.launch_times) {
    by_place.at(place).second.time = time;
    if (total > 0) by_place.at(place).second.share = time / total;
  }
  return Mapped(by_place, [](const auto& entry) { return entry.second.second; });
}

void RecordLaunch(const Executor& executor, const TrialTiming& timed, Measurement& measurement) {
  const Plan& plan = executor.plan();
  const std::vector<Kernel> kernels = KernelsAt(plan.steps, timed.config);
  if (kernels.empty()) return;
  measurement.config = timed.config;
  measurement.error = executor.error();
  if (plan.useful_bytes_at) measurement.work.bytes = plan.useful_bytes_at(timed.config);
  if (plan.IsPipeline()) {
    measurement.launches = PipelineRecords(executor, timed);
    measurement.launch = measurement.launches.back();
  } else {
    measurement.launch =
        LaunchRecord(kernels.back(), kernels.back().range(timed.config), timed.config, executor);
  }
}

// Of one launch. Where the share of each is not known, they count as equal.
double LongestLaunch(const Measurement& measurement) {
  double longest = 0;
  const std::vector<PipelineLaunch> launches = measurement.AllLaunches();
  for (const PipelineLaunch& launch : launches) {
    const double share = launch.share.value_or(1.0 / static_cast<double>(launches.size()));
    longest = std::max(longest, measurement.Time() * share / launch.count);
  }
  return longest;
}

void RemarkOnCheckAndLaunch(DeviceRig& rig, const Case& bench_case, DeviceWorkload& workload,
                            Measurement& measurement) {
  const Plan& plan = workload.executor().plan();
  measurement.check = plan.verification.check;
  if (plan.verification.recorded)
    measurement.recorded_program = plan.verification.recorded->program;
  if (const std::string& fault = rig.CheckStateOf(bench_case.name()).second_inputs_fault;
      !fault.empty() && plan.verification.rigour == Verification::kThreeLaunches) {
    measurement.second_inputs_fault = fault;
    measurement.warnings.push_back(fault);
  }
  Append(measurement.warnings, plan.warnings);
  if (plan.may_print && !workload.executor().printed().empty())
    measurement.warnings.emplace_back("it prints, and that is part of its time");
  if (const auto safe = rig.device.profile().behaviour.longest_launch_seconds;
      plan.launch == LaunchPolicy::kExact && safe && LongestLaunch(measurement) > *safe * 1e9) {
    measurement.warnings.push_back(
        Format("a launch of over {} may meet this driver's time-out, and yours is never cut up. A "
               "smaller size would be safe",
               FormatTime(*safe * 1e9)));
  }
}

}  // namespace

Measurement MeasurementOf(const Case& bench_case, DeviceWorkload& workload,
                          const TrialTiming& timed, const SetTimings& set, DeviceRig& rig) {
  const Timer& timer = rig.timer();
  const DeviceInfo& device = rig.device.profile().info;
  const Plan& plan = workload.executor().plan();
  const Timing& timing = timed.timing;
  const double scale = workload.TimeScale();
  Executor& executor = workload.executor();
  const bool is_exact = plan.launch == LaunchPolicy::kExact;
  if (is_exact) executor.Use(timed.config);
  const size_t commands = is_exact ? executor.launches().size() : workload.commands();
  const double floor = timing.on_host
                           ? timer.floor().host
                           : timer.floor().device.value_or(0) * static_cast<double>(commands);
  Measurement measurement{
      .times = {{timing.time * scale}, {}, timing.host_time * scale, timing.noise, timing.launches},
      .ranking = timed.ranking};
  measurement.work.in_cache = Footprint(executor.arrays()) <= device.cache_bytes &&
                              plan.useful_bytes && plan.interval != Interval::kHost &&
                              !(bench_case.fit && bench_case.fit->per_step);
  measurement.metrics.Set(kPreparationTime, timed.preparation_time);
  measurement.metrics.Set(kLaunchFloor, floor * scale);
  measurement.metrics.Set(kCoreShare, workload.CoreShare());
  for (TrialRecord& tried : measurement.ranking) tried.time *= scale;
  RecordWork(bench_case, workload, measurement);
  RecordLaunch(workload.executor(), timed, measurement);
  RecordBoard(set, measurement);
  RecordTimer(timing, plan.interval, timer.verdict(), measurement);
  if (!timed.losses.empty()) {
    measurement.warnings.push_back(Format("{} of its shapes would not build, such as {}",
                                          timed.losses.size(),
                                          Excerpt(OneLine(timed.losses[0]), 300)));
  }
  RemarkOnCheckAndLaunch(rig, bench_case, workload, measurement);
  if (!bench_case.fit || !bench_case.fit->per_step)
    RemarkOnRate(plan, device, set.board, measurement);
  RemarkOnArithmetic(plan, device, set.board, measurement);
  measurement.RemarkOnNoise();
  return measurement;
}

void RemarkOnArithmetic(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                        Measurement& measurement) {
  const auto per_clock = device.multiply_adds_per_clock.find(plan.multiply_adds_of);
  const auto mhz = board.gpu.mhz ? board.gpu.mhz : board.gpu.max_mhz;
  if (per_clock == device.multiply_adds_per_clock.end() || !mhz || !measurement.work.flops) return;
  const double per_mhz = 2e6 * per_clock->second * device.compute_units;
  measurement.metrics.Set(kPeakFlops, per_mhz * *mhz);
  // The clock may have been higher than when it was read, but never above its top.
  const double limit = per_mhz * std::max(*mhz, board.gpu.max_mhz.value_or(0));
  const double rate = static_cast<double>(*measurement.work.flops) / measurement.Time() * 1e9;
  if (rate > 1.02 * limit) {
    measurement.warnings.push_back(
        Format("{} the theoretical peak: doubt the timer, the clock or the compiler",
               FormatRatio(rate / limit)));
  }
}

void RemarkOnRate(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                  Measurement& measurement) {
  constexpr uint64_t kLargestKnownCache = 128 * kMiB;
  const auto rate = measurement.Rate();
  if (measurement.IsLaunchBound())
    measurement.notes.emplace_back(
        "the launch is much of its time, so its rate is not the memory's");
  if (!rate || plan.interval == Interval::kHost) return;
  const uint64_t footprint = Footprint(plan.ArraysAt(measurement.config.value_or(Configuration())));
  if (footprint <= device.cache_bytes)
    measurement.notes.emplace_back("its arrays fit in the cache");
  // A pattern that touches the same few elements again and again may well beat the memory.
  const uint64_t moved =
      plan.useful_bytes_at ? *measurement.work.bytes : plan.useful_bytes.value_or(0);
  const bool from_memory = !plan.rereads && moved <= footprint &&
                           moved >= 4 * device.cache_bytes.value_or(kLargestKnownCache);
  if (from_memory && board.peak_bytes_per_second && *rate > *board.peak_bytes_per_second) {
    measurement.warnings.push_back(
        Format("above the memory's peak of {}, though too large for the caches: doubt the timer",
               FormatRate(*board.peak_bytes_per_second)));
  }
}

}  // namespace malibench

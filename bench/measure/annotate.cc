#include "bench/measure/annotate.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

void RecordBoard(const Proceedings& proceedings, Measurement& measurement) {
  const BoardState& board = proceedings.board;
  measurement.gpu_mhz = board.gpu.mhz;
  measurement.memory_mhz = board.memory.mhz;
  measurement.celsius = board.Celsius();
  measurement.throttled = proceedings.throttling.has_value();
  if (proceedings.rested) measurement.MarkRested();
  if (proceedings.throttling) {
    measurement.warnings.push_back("throttled: " + *proceedings.throttling);
  } else if (proceedings.low_clock) {
    measurement.warnings.push_back(*proceedings.low_clock);
  }
}

void RecordTimer(const Timing& timing, Interval interval, const TimerVerdict& timer,
                 Measurement& measurement) {
  measurement.timer = timing.on_host ? "host" : "device";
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

// The amount of work that is reported, and the amount in one pass.
std::pair<uint64_t, uint64_t> NominalAndRun(const Case& known, DeviceWork& work) {
  if (known.fit) return {known.fit->nominal, work.params().work};
  return {1, work.executor().plan().repetitions};
}

void RecordWork(const Case& known, DeviceWork& work, Measurement& measurement) {
  const Plan& plan = work.executor().plan();
  const auto [nominal, run] = NominalAndRun(known, work);
  if (plan.useful_bytes) measurement.bytes = *plan.useful_bytes / run * nominal;
  if (plan.index_bytes) measurement.index_bytes = *plan.index_bytes / run * nominal;
  if (plan.operations) measurement.flops = *plan.operations / run * nominal;
  if (plan.accesses) measurement.accesses = *plan.accesses / run * nominal;
  measurement.transfer = std::ranges::any_of(
      plan.Arrays(), [](const Array& array) { return !IsOnDevice(array->storage); });
  for (const Array& array : plan.Arrays()) {
    if (array->scratch)
      measurement.scratch_bytes = measurement.scratch_bytes.value_or(0) + array->bytes();
  }
  if (known.size) measurement.size = work.params().array_bytes;
  measurement.rereads = plan.rereads;
  measurement.baseline = known.baseline.name();
  measurement.notes = plan.notes;
  measurement.warnings = work.executor().warnings();
  if (known.fit) {
    measurement.work = {known.fit->unit, nominal, run};
    if (known.fit->per_step) return;  // Its figure is a rate, or the time of one step.
    if (run < nominal && plan.useful_bytes) {
      measurement.notes.push_back(
          Format("count scaled down from {} to {} {}, to fit the memory and a short launch",
                 nominal, run, known.fit->unit));
    } else if (run < nominal) {
      measurement.notes.push_back(
          Format("the time for {} {}, scaled up from fewer", nominal, known.fit->unit));
    }
  }
}

void RecordLaunch(const Executor& executor, const Configuration& shape, Measurement& measurement) {
  const std::vector<Kernel> kernels = KernelsIn(executor.plan().steps);
  if (kernels.empty()) return;
  const Kernel& kernel = kernels.back();
  const Range range = kernel.range(shape);
  const auto used = [&](const Extent& extent) {
    return std::vector(extent.begin(), extent.begin() + range.dimensions);
  };
  measurement.config = shape;
  measurement.launch = {Format("{} in {}{}", kernel.name,
                               executor.plan().as_given ? "" : "kernels/", kernel.program.file),
                        kernel.program.options(shape) + executor.options(),
                        range.local ? used(*range.local) : std::vector<uint64_t>(),
                        used(range.global), used(range.offset)};
}

std::map<std::string, double> SizesOf(const Plan& plan) {
  std::map<std::string, double> sizes = plan.sizes;
  for (const Array& array : plan.Arrays()) {
    const auto count = static_cast<double>(array->count);
    sizes[array->name + "[]"] = count;
    if (array->expected) sizes["[]"] += count;
  }
  return sizes;
}

void RemarkOnUserKernel(const Case& known, DeviceWork& work, Measurement& measurement) {
  const Plan& plan = work.executor().plan();
  measurement.check = known.check;
  measurement.sizes = SizesOf(plan);
  if (const std::string& fault = plan.findings.second_inputs_fault; !fault.empty()) {
    measurement.second_inputs_fault = fault;
    measurement.warnings.push_back(fault);
  }
  if (known.check == "consistent") {
    measurement.warnings.emplace_back(
        "the weakest check: it agrees with its own default configuration, which may itself be "
        "wrong. Add 'expect' or a [reference]");
  } else {
    measurement.notes.push_back(Format("checked against {}", CheckedAgainst(known.check)));
  }
  if (!work.executor().printed().empty())
    measurement.warnings.emplace_back("it prints, and that is part of its time");
  if (const auto safe = work.safe_launch_seconds(); safe && measurement.Time() > *safe * 1e9) {
    measurement.warnings.push_back(
        Format("a launch of over {} may meet this driver's time-out, and yours is never cut up. A "
               "smaller size would be safe",
               FormatTime(*safe * 1e9)));
  }
}

}  // namespace

double TimeScale(const Case& known, DeviceWork& work) {
  const auto [nominal, run] = NominalAndRun(known, work);
  return static_cast<double>(nominal) / static_cast<double>(run);
}

Measurement Recorded(const Case& known, DeviceWork& work, const Timed& timed,
                     const Proceedings& proceedings, const Timer& timer, const DeviceInfo& device) {
  const Plan& plan = work.executor().plan();
  const Timing& timing = timed.timing;
  const double scale = TimeScale(known, work);
  const double floor =
      timing.on_host ? timer.floor().host
                     : timer.floor().device.value_or(0) * static_cast<double>(work.commands());
  Measurement measurement{.round_times = {timing.time * scale},
                          .host_time = timing.host_time * scale,
                          .noise = timing.noise,
                          .iterations = timing.launches,
                          .trials = timed.trials,
                          .preparation_time = timed.preparation_time,
                          .launch_floor = floor * scale,
                          .in_cache = work.in_cache && plan.useful_bytes &&
                                      plan.interval != Interval::kHost &&
                                      !(known.fit && known.fit->per_step)};
  measurement.core_share = work.CoreShare();
  for (Trial& tried : measurement.trials) tried.time *= scale;
  RecordWork(known, work, measurement);
  RecordLaunch(work.executor(), timed.config, measurement);
  RecordBoard(proceedings, measurement);
  RecordTimer(timing, plan.interval, timer.verdict(), measurement);
  if (!timed.losses.empty()) {
    measurement.warnings.push_back(Format("{} of its shapes would not build, such as {}",
                                          timed.losses.size(),
                                          Excerpt(OneLine(timed.losses[0]), 300)));
  }
  if (plan.as_given) RemarkOnUserKernel(known, work, measurement);
  if (!known.fit || !known.fit->per_step)
    RemarkOnRate(plan, device, proceedings.board, measurement);
  RemarkOnArithmetic(plan, device, proceedings.board, measurement);
  measurement.RemarkOnNoise();
  return measurement;
}

void RemarkOnArithmetic(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                        Measurement& measurement) {
  const auto known = device.multiply_adds_per_clock.find(plan.multiply_adds_of);
  const auto mhz = board.gpu.mhz ? board.gpu.mhz : board.gpu.max_mhz;
  if (known == device.multiply_adds_per_clock.end() || !mhz || !measurement.flops) return;
  const double per_mhz = 2e6 * known->second * device.compute_units;
  measurement.peak_flops_per_second = per_mhz * *mhz;
  // The clock may have been higher than when it was read, but never above its top.
  const double limit = per_mhz * std::max(*mhz, board.gpu.max_mhz.value_or(0));
  const double rate = static_cast<double>(*measurement.flops) / measurement.Time() * 1e9;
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
  const uint64_t footprint = Footprint(plan.Arrays());
  if (footprint <= device.cache_bytes)
    measurement.notes.emplace_back("its arrays fit in the cache");
  // A pattern that touches the same few elements again and again may well beat the memory.
  const uint64_t moved = plan.useful_bytes.value_or(0);
  const bool from_memory = !plan.rereads && moved <= footprint &&
                           moved >= 4 * device.cache_bytes.value_or(kLargestKnownCache);
  if (from_memory && board.peak_bytes_per_second && *rate > *board.peak_bytes_per_second) {
    measurement.warnings.push_back(
        Format("above the memory's peak of {}, though too large for the caches: doubt the timer",
               FormatRate(*board.peak_bytes_per_second)));
  }
}

}  // namespace malibench

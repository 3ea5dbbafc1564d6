#include "bench/measure/annotate.h"

#include "base/format.h"
#include "bench/measure/sizing.h"

namespace malibench {

void RecordBoard(const BoardState& board, Measurement& measurement) {
  measurement.gpu_mhz = board.gpu.mhz;
  measurement.memory_mhz = board.memory.mhz;
  measurement.celsius = board.Celsius();
  measurement.gpu_watts = board.gpu_watts;
}

void RecordTimer(const Timing& timing, Interval interval, const TimerVerdict& timer,
                 Measurement& measurement) {
  measurement.timer = timing.on_host ? "host" : "device";
  if (interval == Interval::kHost) return;
  const std::string why =
      timer.trusted ? "many of the driver's event times are impossible" : timer.detail;
  if (timing.on_host && interval != Interval::kStartToEnd) throw Unsupported(why);
  if (timing.on_host) {
    measurement.warnings.push_back("timed on the host, launch included: " + why);
  } else if (timing.rejected > 0) {
    measurement.warnings.emplace_back("samples with impossible event times were left out");
  }
}

void RecordWork(const Case& known, const Params& params, const Executor& executor,
                const Timing& timing, Measurement& measurement) {
  const Plan& plan = executor.plan();
  const uint64_t nominal = known.fit ? known.fit->nominal : 1;
  const uint64_t run = known.fit ? params.work : plan.repetitions;
  const double scale = static_cast<double>(nominal) / static_cast<double>(run);
  measurement.round_times = {timing.time * scale};
  measurement.host_time = timing.host_time * scale;
  measurement.noise = timing.noise;
  measurement.iterations = timing.count;
  for (Trial& tried : measurement.trials) tried.time *= scale;
  if (plan.useful_bytes) measurement.bytes = *plan.useful_bytes / run * nominal;
  if (plan.index_bytes) measurement.index_bytes = *plan.index_bytes / run * nominal;
  if (plan.operations) measurement.flops = *plan.operations / run * nominal;
  if (plan.accesses) measurement.accesses = *plan.accesses / run * nominal;
  measurement.transfer = std::ranges::any_of(
      plan.Arrays(), [](const Array& array) { return array->storage == Storage::kHostMemory; });
  if (known.size) measurement.size = params.array_bytes;
  measurement.baseline = known.baseline.name();
  measurement.notes = plan.notes;
  measurement.warnings.insert(measurement.warnings.end(), executor.warnings().begin(),
                              executor.warnings().end());
  if (known.fit) {
    measurement.work = {known.fit->unit, nominal, run};
    if (run < nominal && plan.useful_bytes) {
      measurement.notes.push_back(
          Format("count scaled down from {} to {} {}, to fit the memory and a short launch",
                 nominal, run, known.fit->unit));
    } else if (run < nominal) {
      measurement.notes.push_back(
          Format("the time for {} {}, scaled up from fewer", nominal, known.fit->unit));
    }
  }
  if (const std::vector<Kernel> kernels = KernelsIn(plan.steps); !kernels.empty()) {
    const Kernel& kernel = kernels.back();
    const Range range = kernel.range(executor.shape());
    measurement.config = executor.shape();
    measurement.launch = {Format("{} in kernels/{}", kernel.name, kernel.program.file),
                          kernel.program.options(executor.shape()) + executor.options()};
    if (range.local)
      measurement.launch->local_size.assign(range.local->begin(),
                                            range.local->begin() + range.dimensions);
  }
}

void RemarkOnRate(const Plan& plan, const DeviceInfo& device, const BoardState& board,
                  Measurement& measurement) {
  constexpr uint64_t kLargestKnownCache = 128 * kMiB;
  const auto rate = measurement.Rate();
  if (!rate || plan.interval == Interval::kHost) return;
  const uint64_t footprint = Footprint(plan);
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

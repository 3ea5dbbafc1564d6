#include "bench/measure/sampling.h"

#include <cmath>
#include <exception>
#include <vector>

#include "base/sample.h"
#include "base/text.h"
#include "base/units.h"
#include "benchmark/benchmark.h"

namespace malibench {
namespace {

// A median's error falls with the root of the count. This is ten samples with a spread of 0.5%.
constexpr double kLowError = 0.0016;

// The library keeps only a mean, and a median is wanted, so its report is not used.
class SilentReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// The library reads its flags from BENCHMARK_* variables too, which must not change a measurement.
void OverrideLibraryFlags() {
  static std::vector<std::string> flags = Words(
      "malibench --benchmark_list_tests=false --benchmark_out= --benchmark_min_warmup_time=0 "
      "--benchmark_dry_run=false --benchmark_perf_counters= --benchmark_format=console "
      "--benchmark_out_format=json --benchmark_time_unit=ns --benchmark_color=false --v=0");
  std::vector<char*> arguments;
  arguments.reserve(flags.size());
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
}

class Readings {
 public:
  void Add(const Reading& reading) {
    host_.push_back(reading.host);
    if (reading.device) device_.push_back(*reading.device);
  }

  bool NextIsLast(const SamplingLimits& limits) const {
    const uint64_t count = host_.size() + 1;
    const double seconds = stopwatch_.Seconds();
    if (count >= limits.most) return true;
    if (count < limits.least || seconds < limits.least_seconds) return false;
    if (seconds >= limits.most_seconds) return true;
    // Sorting after every one of many short launches would leave the device idle.
    const bool look = count >= limits.enough && count > 1 && (count < 32 || count % 32 == 0);
    return look && RelativeSpread(Chosen()) < kLowError * std::sqrt(static_cast<double>(count));
  }

  Timing Summary() const {
    return {Median(Chosen()),
            Median(host_),
            RelativeSpread(Chosen()),
            host_.size(),
            host_.size() - device_.size(),
            &Chosen() == &host_};
  }

 private:
  const Sample& Chosen() const { return 3 * device_.size() < 2 * host_.size() ? host_ : device_; }

  Stopwatch stopwatch_;
  Sample host_;
  Sample device_;
};

}  // namespace

Timing TakeSamples(const std::string& name, const SamplingLimits& limits,
                   const std::function<Reading(bool last)>& read) {
  const auto most = static_cast<benchmark::IterationCount>(limits.most);
  Timing timing;
  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    try {
      Readings readings;
      // The loop cannot be left early, but one batch can use up the iterations that remain.
      for (bool done = false; state.KeepRunningBatch(done ? most : 1);) {
        if (done) continue;
        done = readings.NextIsLast(limits);
        const Reading reading = read(done);
        state.SetIterationTime(reading.device.value_or(reading.host) / 1e9);
        readings.Add(reading);
      }
      timing = readings.Summary();
    } catch (const std::exception& error) {
      failure = std::current_exception();
      state.SkipWithError(error.what());
    }
  };
  OverrideLibraryFlags();
  benchmark::RegisterBenchmark(name, body)->UseManualTime()->Iterations(most)->Repetitions(1);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  return timing;
}

}  // namespace malibench

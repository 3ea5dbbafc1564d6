#include "bench/timing/turn.h"

#include <string>

#include "base/process.h"
#include "base/text.h"
#include "benchmark/benchmark.h"

namespace malibench {
namespace {

class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(size_t entries) : repetitions(entries) {}

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double timed = run.counters.at("timed");
      repetitions.at(static_cast<size_t>(run.family_index))
          .push_back({static_cast<uint64_t>(run.iterations), run.counters.at("host"),
                      static_cast<uint64_t>(timed),
                      timed > 0 ? run.real_accumulated_time * 1e9 / timed : 0});
    }
  }

  std::vector<std::vector<Repetition>> repetitions;
};

// The library reads its flags from BENCHMARK_* variables too, which must not change a measurement.
bool SetLibraryFlags() {
  static std::vector<std::string> flags = Words(
      "malibench --benchmark_enable_random_interleaving=true --benchmark_list_tests=false "
      "--benchmark_out= --benchmark_min_warmup_time=0 --benchmark_dry_run=false "
      "--benchmark_perf_counters= --benchmark_format=console --benchmark_out_format=json "
      "--benchmark_time_unit=ns --benchmark_color=false --v=0");
  std::vector<char*> arguments = ArgumentVector(flags);
  int count = static_cast<int>(flags.size());
  benchmark::Initialize(&count, arguments.data());
  return true;
}

void TimeEntry(benchmark::State& state, Launcher& launcher, Candidate& candidate) {
  if (candidate.IsBrief()) launcher.LeadIn(candidate);
  double host = 0;
  double timed = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const Reading reading = launcher.Launch(candidate);
    state.SetIterationTime(reading.device.value_or(0) / 1e9);
    host += reading.host;
    timed += reading.device ? 1 : 0;
  }
  state.counters["host"] = {host, benchmark::Counter::kAvgIterations};
  state.counters["timed"] = timed;
}

}  // namespace

std::vector<std::vector<Repetition>> RunTurn(Launcher& launcher,
                                             const std::vector<TurnEntry>& entries) {
  [[maybe_unused]] static const bool kFlagsAreSet = SetLibraryFlags();
  benchmark::ClearRegisteredBenchmarks();
  for (const TurnEntry& entry : entries) {
    const auto time = [&](benchmark::State& state) {
      TimeEntry(state, launcher, *entry.candidate);
    };
    benchmark::RegisterBenchmark(std::to_string(entry.candidate->trial_index), time)
        ->UseManualTime()
        ->Iterations(entry.iterations)
        ->Repetitions(static_cast<int>(entry.repetitions))
        ->ReportAggregatesOnly(false);
  }
  Collector collector(entries.size());
  benchmark::RunSpecifiedBenchmarks(&collector, ".");
  return collector.repetitions;
}

}  // namespace malibench

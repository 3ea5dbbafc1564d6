#include "bench/timing/turn.h"

#include <algorithm>
#include <functional>
#include <random>
#include <string>

#include "base/process.h"
#include "base/text.h"
#include "benchmark/benchmark.h"

namespace malibench {
namespace {

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double timed = run.counters.at("timed");
      repetitions.push_back({static_cast<uint64_t>(run.iterations), run.counters.at("host"),
                             static_cast<uint64_t>(timed),
                             timed > 0 ? run.real_accumulated_time * 1e9 / timed : 0});
    }
  }

  std::vector<Repetition> repetitions;  // In the order in which they ran.
};

// The library reads its flags from BENCHMARK_* variables too, which must not change a measurement.
bool SetLibraryFlags() {
  static std::vector<std::string> flags = Words(
      "malibench --benchmark_enable_random_interleaving=false --benchmark_list_tests=false "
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

// Each entry's index, once for each of its repetitions. The library's own shuffle takes no seed.
// The rig's clock seeds this one, so it differs in every real run, and a simulated run repeats.
std::vector<size_t> ShuffledRepetitions(const std::vector<TurnEntry>& entries, Rig& rig) {
  std::vector<size_t> order;
  for (size_t i = 0; i < entries.size(); ++i) order.insert(order.end(), entries[i].repetitions, i);
  std::mt19937 random(static_cast<uint32_t>(std::hash<double>()(rig.Now())));
  std::ranges::shuffle(order, random);
  return order;
}

}  // namespace

std::vector<std::vector<Repetition>> RunTurn(Launcher& launcher,
                                             const std::vector<TurnEntry>& entries) {
  [[maybe_unused]] static const bool kFlagsAreSet = SetLibraryFlags();
  benchmark::ClearRegisteredBenchmarks();
  const std::vector<size_t> order = ShuffledRepetitions(entries, launcher.rig());
  for (const size_t index : order) {
    const TurnEntry& entry = entries[index];
    const auto time = [&](benchmark::State& state) {
      TimeEntry(state, launcher, *entry.candidate);
    };
    benchmark::RegisterBenchmark(std::to_string(entry.candidate->trial_index), time)
        ->UseManualTime()
        ->Iterations(entry.iterations)
        ->Repetitions(1)
        ->ReportAggregatesOnly(false);
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, ".");
  std::vector<std::vector<Repetition>> repetitions(entries.size());
  for (size_t i = 0; i < order.size(); ++i)
    repetitions[order[i]].push_back(collector.repetitions.at(i));
  return repetitions;
}

}  // namespace malibench

// How often the caches are read rightly, when the product's own method times a chase on simulated
// boards. It prints its scores. MALIBENCH_FIRST_SEED chooses other boards: work on the rule with
// those, never with these.
#include <cmath>
#include <cstdlib>
#include <iostream>

#include "base/format.h"
#include "base/units.h"
#include "report/portrait/plateaus.h"
#include "tests/simulation/caches.h"
#include "tests/simulation/rig.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using simulation::Caches;
using simulation::Scenario;

constexpr int kBoards = 100;

// Each footprint sits alone, so that whatever the clock does between them is in the curve.
Curve Chase(const Caches& caches, const Scenario& scenario) {
  constexpr double kLaunchSeconds = 4e-3;
  simulation::SimulatedRig rig(scenario);
  simulation::Timer timer(rig, /*cool_down_seconds=*/20);
  Curve curve;
  for (uint64_t bytes = kKiB; bytes <= 256 * kMiB;) {
    simulation::Kernel kernel(rig, [](const Configuration&) { return kLaunchSeconds; });
    const PreparedTrial alone{.workload = &kernel, .space = Shapes(), .config = Shapes().All()[0]};
    const SetTimings timings = timer.Time({alone});
    const double loads = kLaunchSeconds * 1e9 / caches.Latency(static_cast<double>(bytes));
    if (!timings.throttling) curve.push_back({bytes, timings.trials[0].timing.time / loads});
    bytes += bytes < 4 * kKiB ? bytes : bytes / (bytes % 3 == 0 ? 3 : 2);
  }
  return curve;
}

bool IsWithin(double factor, double found, double truth) {
  return found <= factor * truth && truth <= factor * found;
}

struct Tally {
  int first = 0;  // Boards whose first level was found,
  int all = 0;    // and all of whose levels were.
  int wrong = 0;  // Those with a level or a memory that is not there, or with a level denied.
};

Tally ReadBoards(const char* title, Scenario scenario) {
  const char* other = std::getenv("MALIBENCH_FIRST_SEED");
  const auto first_seed = static_cast<uint32_t>(other != nullptr ? std::stoul(other) : 70'000);
  Tally tally;
  for (scenario.seed = first_seed; scenario.seed < first_seed + kBoards; ++scenario.seed) {
    const Caches truth = Caches::Random(scenario.seed);
    const Hierarchy found = FindLevels(Chase(truth, scenario), std::nullopt);
    bool right = found.has_every_cache ? found.caches.size() == truth.levels.size()
                                       : found.caches.size() <= truth.levels.size();
    for (size_t i = 0; right && i < found.caches.size(); ++i)
      right = IsWithin(2, static_cast<double>(found.caches[i].bytes), truth.levels[i].bytes);
    // A TLB and a slow clock both add to it.
    right =
        right && IsWithin(2.5, found.memory_latency_ns.value_or(truth.memory_ns), truth.memory_ns);
    tally.first += right && !found.caches.empty() ? 1 : 0;
    tally.all += right && found.caches.size() == truth.levels.size() ? 1 : 0;
    tally.wrong += right ? 0 : 1;
  }
  std::cout << Format("{}, of {} boards: first level {}, every level {}, wrong {}\n", title,
                      kBoards, tally.first, tally.all, tally.wrong);
  return tally;
}

}  // namespace

TEST(SimulatedCaches, AGovernorAndStallsHideNoFirstLevelAndMakeNone) {
  const Tally tally = ReadBoards("governor, stalls", {.governor = true, .stalls = true});
  EXPECT_EQ(tally.wrong, 0);
  EXPECT_GE(tally.first, 95);
  EXPECT_GE(tally.all, 70);
}

TEST(SimulatedCaches, DriftAndHeatMakeItUnclearAndNotWrong) {
  const Tally tally =
      ReadBoards("and drift, heat",
                 {.governor = true, .heat = true, .drift = true, .stalls = true, .sensors = true});
  EXPECT_EQ(tally.wrong, 0);
  EXPECT_GE(tally.first, 90);
}

TEST(SimulatedCaches, AWanderingSpeedSeldomMisleadsIt) {
  const Tally tally = ReadBoards("wander, stalls", {.wander = true, .stalls = true});
  EXPECT_LE(tally.wrong, 5);
  EXPECT_GE(tally.first, 70);
}

}  // namespace malibench

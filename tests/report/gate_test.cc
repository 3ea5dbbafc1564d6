// Scores the gate on a simulated board, where nothing changes unless the test changes it.
#include "report/regression/gate.h"

#include <algorithm>
#include <iostream>
#include <random>

#include "base/format.h"
#include "tests/simulation/board.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

// Seconds at the top clock. The cases of a group are timed side by side, as a question's are.
const std::vector<Sample> kGroupCosts = {
    {8e-3, 9e-3, 12e-3, 20e-3}, {10e-3, 14e-3, 30e-3}, {5e-3, 16e-3}, {25e-3}};
constexpr size_t kLoneCase = 9;

// Warms up, and then takes each case's samples in turn.
std::vector<Measurement> SimulateSet(simulation::Board& board, const Sample& costs) {
  constexpr int kSamples = 15;
  constexpr double kWarmUpSeconds = 0.2;
  for (const double start = board.Now(); board.Now() < start + kWarmUpSeconds;)
    board.Launch(costs.back());
  std::vector<Sample> samples(costs.size());
  bool throttled = false;
  for (int i = 0; i < kSamples; ++i) {
    for (size_t one = 0; one < costs.size(); ++one)
      samples[one].push_back(1e9 * board.Launch(costs[one]).device);
    throttled = throttled || board.Read().cooling_state > 0U;
  }
  std::vector<Measurement> round;
  round.reserve(samples.size());
  for (const Sample& times : samples) {
    round.push_back({.times = {.medians = {Median(times)}, .noise = RelativeSpread(times)},
                     .throttled = throttled});
  }
  return round;
}

// A set that the sensors show to be throttled is measured again after a rest.
std::vector<Measurement> SimulateRound(simulation::Board& board, const Sample& costs) {
  board.Idle(0.2);  // Building and filling. Much longer, and the board would never grow hot.
  std::vector<Measurement> round = SimulateSet(board, costs);
  if (!round.front().throttled) return round;
  board.Idle(10);
  return SimulateSet(board, costs);
}

std::string SimulatedName(size_t place) { return CaseId("case", std::to_string(place)).name(); }

// Ten rounds, in which the case at `changed` costs `factor` times what it usually does.
Run SimulateRun(simulation::Scenario scenario, uint32_t seed, size_t changed, double factor) {
  scenario.seed = seed;
  simulation::Board board(scenario);
  std::mt19937 random(seed);
  Run run{.complete = true};
  std::vector<std::pair<size_t, Sample>> groups;
  for (Sample costs : kGroupCosts) {
    const size_t first = run.outcomes.size();
    for (double& cost : costs) {
      if (run.outcomes.size() == changed) cost *= factor;
      run.outcomes.push_back({CaseId("case", std::to_string(run.outcomes.size()))});
    }
    groups.emplace_back(first, costs);
  }
  for (int round = 0; round < 10; ++round) {
    // std::shuffle differs from one library to another.
    for (size_t i = groups.size() - 1; i > 0; --i) std::swap(groups[i], groups[random() % (i + 1)]);
    for (const auto& [first, costs] : groups) {
      size_t place = first;
      for (const Measurement& measured : SimulateRound(board, costs)) {
        auto& result = run.outcomes[place++].result;
        if (round == 0) {
          result = measured;
        } else {
          std::get<Measurement>(result).AddRound(measured);
        }
      }
    }
  }
  return run;
}

// Counts of comparisons, by what the gate made of them.
struct GateTally {
  int passed = 0;
  int undecided = 0;
  int regressions = 0;
  int blamed_others = 0;  // It called a case slower that was not.

  int Total() const { return passed + undecided + regressions; }

  void Add(const Run& before, const Run& after, const std::string& slowed = "") {
    const std::vector<CaseVerdict> rows = Judge(before, after, kDefaultThreshold);
    const Gate::Result result = DecideGate(before, after, rows).result;
    ++(result == Gate::kPassed ? passed : result == Gate::kUndecided ? undecided : regressions);
    const auto is_false = [&](const CaseVerdict& row) {
      return row.IsRegression() && row.name != slowed;
    };
    if (std::ranges::any_of(rows, is_false)) ++blamed_others;
  }
};

struct GateScore {
  GateTally unchanged;
  GateTally slower;
  GateTally slower_alone;  // The case that is timed beside no other.
  GateTally faster;
};

// Seven unchanged runs in their 21 pairs. Then each case in turn is made 10% slower in a new run,
// and one 20% faster, and each of those runs is measured against all seven.
void ScoreGate(const simulation::Scenario& scenario, uint32_t seed, GateScore& score) {
  std::vector<Run> runs;
  while (runs.size() < 7) {
    const Run after = SimulateRun(scenario, seed++, 0, 1);
    for (const Run& before : runs) score.unchanged.Add(before, after);
    runs.push_back(after);
  }
  for (size_t place = 0; place <= kLoneCase; ++place) {
    const Run after = SimulateRun(scenario, seed++, place, 1.1);
    GateTally& tally = place == kLoneCase ? score.slower_alone : score.slower;
    for (const Run& before : runs) tally.Add(before, after, SimulatedName(place));
  }
  const Run after = SimulateRun(scenario, seed, 7, 0.8);
  for (const Run& before : runs) score.faster.Add(before, after);
}

// Prints the score, and expects no false alarm. The rules were chosen on seeds below 600,000.
GateScore ScoreGateOn(const char* name, const simulation::Scenario& scenario) {
  GateScore score;
  for (uint32_t set = 0; set < (Exhaustive() ? 20U : 1U); ++set)
    ScoreGate(scenario, 900'000 + 100 * set, score);
  std::cout << name << '\n';
  for (const auto& [what, tally] : {std::pair("unchanged", score.unchanged),
                                    {"slower", score.slower},
                                    {"slower, timed alone", score.slower_alone},
                                    {"faster", score.faster}}) {
    std::cout << Format("  {}: {} passed, {} undecided, {} regressions\n", what, tally.passed,
                        tally.undecided, tally.regressions);
    EXPECT_EQ(tally.blamed_others, 0) << name << ", " << what;
  }
  return score;
}

}  // namespace

TEST(SimulatedGate, DecidesEverythingWhereWarmingUpAndRestingSteadyTheBoard) {
  for (const GateScore& score :
       {ScoreGateOn("governor", {.governor = true}), ScoreGateOn("stalls", {.stalls = true}),
        ScoreGateOn("heat, with sensors", {.heat = true, .sensors = true})}) {
    EXPECT_EQ(score.unchanged.passed, score.unchanged.Total());
    EXPECT_EQ(score.faster.passed, score.faster.Total());
    EXPECT_EQ(score.slower.regressions, score.slower.Total());
    EXPECT_EQ(score.slower_alone.regressions, score.slower_alone.Total());
  }
}

TEST(SimulatedGate, CatchesTenPercentUnderALargerDrift) {
  for (const GateScore& score : {ScoreGateOn("drift", {.drift = true}),
                                 ScoreGateOn("heat, without sensors", {.heat = true})})
    EXPECT_GE(score.slower.regressions, 0.99 * score.slower.Total());  // Of one set's 63, all.
}

TEST(SimulatedGate, DoesNotPassTenPercentUnderEverythingAtOnce) {
  const GateScore score =
      ScoreGateOn("all four", {.governor = true, .heat = true, .drift = true, .stalls = true});
  EXPECT_EQ(score.slower.passed, 0);
}

TEST(SimulatedGate, IsMostlyUndecidedWhereTheSpeedJumpsAbout) {
  const GateScore score = ScoreGateOn("wander", {.wander = true});
  EXPECT_GT(2 * score.unchanged.undecided, score.unchanged.Total());
}

}  // namespace malibench

// How often the method is right, over hundreds of runs on simulated boards. It prints its scores.
// MALIBENCH_FIRST_SEED chooses other boards: work on the method with those, never with these.
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <random>

#include "base/format.h"
#include "tests/simulation/rig.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using simulation::Board;
using simulation::Scenario;

constexpr int kRuns = 200;
// Each set's cases, as multiples of the first one's best time. All are asked about against it.
constexpr std::array<double, 4> kTruths = {1, 1, 1.3, 2};
constexpr uint32_t kSets = 2;
constexpr uint32_t kComparisons = kSets * (kTruths.size() - 1);

// Each case has its own best shape, and loses some share of its speed with each step away from it.
simulation::Kernel::Cost RandomCost(std::mt19937& random, double best_seconds) {
  const auto share = [&] { return static_cast<double>(random()) / 0x1p32; };
  const Configuration best = AnyShape().All()[random() % 100];
  const std::array<std::pair<const char*, double>, 3> slopes = {
      {{kWidth, 0.05 + 0.3 * share()}, {kItems, 0.02 + 0.13 * share()}, {kGroup, 0.08 * share()}}};
  return [=](const Configuration& shape) {
    double seconds = best_seconds;
    for (const auto& [axis, slope] : slopes) {
      const double steps = std::log2(static_cast<double>(shape.Integer(axis, 1)) /
                                     static_cast<double>(best.Integer(axis, 1)));
      seconds *= 1 + slope * std::abs(steps);
    }
    return seconds - Board::kLaunchFloor;
  };
}

struct Score {
  bool false_answer = false;
  bool missed_small = false;
  bool missed_double = false;
  bool poor_shape = false;
  int same = 0;
  double seconds = 0;

  void Judge(const Estimate& cost, double truth) {
    const Verdict ruling = cost.Judge();
    const bool found = ruling == Verdict::kSlower && std::abs(cost.ratio / truth - 1) <= 0.1;
    const bool right = truth == 1 ? ruling == Verdict::kSame : found;
    false_answer = false_answer || (ruling != Verdict::kOpen && !right);
    missed_small = missed_small || (truth == 1.3 && !found);
    missed_double = missed_double || (truth == 2 && !found);
    same += ruling == Verdict::kSame ? 1 : 0;
  }
};

Score ScoreOneRun(const Scenario& scenario) {
  simulation::SimulatedRig rig(scenario);
  simulation::Timer timer(rig, /*cool_down_seconds=*/20);
  std::mt19937 random(~scenario.seed);
  Score score;
  for (uint32_t set = 0; set < kSets; ++set) {
    const double unit = 2e-3 * std::pow(16, static_cast<double>(random()) / 0x1p32);
    std::deque<simulation::Kernel> kernels;
    std::vector<PreparedTrial> trials;
    std::vector<TrialPair> pairs;
    for (uint32_t i = 0; i < kTruths.size(); ++i) {
      trials.push_back(
          {i, &kernels.emplace_back(rig, RandomCost(random, unit * kTruths[i])), AnyShape()});
      if (i > 0) pairs.push_back({i, 0, /*asked=*/true});
    }
    const SetTimings timings = timer.Time(trials, pairs, {.comparisons = kComparisons});
    for (size_t i = 0; i < kTruths.size(); ++i) {
      const double chosen = kernels[i].cost(timings.trials[i].config) + Board::kLaunchFloor;
      score.poor_shape = score.poor_shape || chosen > 1.03 * unit * kTruths[i];
      if (i > 0) score.Judge(EstimateOf({timings.pairs[i - 1].turns}, kComparisons), kTruths[i]);
    }
  }
  score.seconds = rig.Now();
  return score;
}

class Scoring : public testing::TestWithParam<std::pair<const char*, Scenario>> {};

}  // namespace

TEST(SimulatedRun, RepeatsExactlyFromItsSeed) {
  const Scenario scenario{.governor = true, .wander = true};
  EXPECT_EQ(ScoreOneRun(scenario).seconds, ScoreOneRun(scenario).seconds);
}

// A run counts against the method if any one of its six answers or eight shapes does.
TEST_P(Scoring, AnswersAndShapesAreRight) {
  const char* chosen = std::getenv("MALIBENCH_FIRST_SEED");
  const uint32_t first = chosen != nullptr ? std::stoul(chosen) : 1'000'000;
  std::vector<Score> scores;
  double seconds = 0;
  int same = 0;
  for (uint32_t run = 0; run < kRuns; ++run) {
    Scenario scenario = GetParam().second;
    scenario.seed = first + run;
    scenario.sensors = run % 2 == 1;
    scores.push_back(ScoreOneRun(scenario));
    seconds += scores.back().seconds / kRuns;
    same += scores.back().same;
  }
  const auto runs = [&](bool Score::* fault) { return std::ranges::count(scores, true, fault); };
  std::cout << Format(
      "{}, of {} runs: {} with a false answer, {} missed 1.3x, {} missed 2x, {} with a poor "
      "shape; {} of {} equal pairs called the same; {:.0f} simulated seconds each\n",
      GetParam().first, kRuns, runs(&Score::false_answer), runs(&Score::missed_small),
      runs(&Score::missed_double), runs(&Score::poor_shape), same, kRuns * kSets, seconds);
  EXPECT_LE(runs(&Score::false_answer), kRuns / 20);
  EXPECT_LE(runs(&Score::missed_small), kRuns / 20);
  EXPECT_EQ(runs(&Score::missed_double), 0);
  EXPECT_LE(runs(&Score::poor_shape), kRuns / 20);
}

INSTANTIATE_TEST_SUITE_P(, Scoring,
                         testing::Values(std::pair("governor", Scenario{.governor = true}),
                                         std::pair("drift", Scenario{.drift = true}),
                                         std::pair("heat", Scenario{.heat = true}),
                                         std::pair("stalls", Scenario{.stalls = true}),
                                         std::pair("wander", Scenario{.wander = true}),
                                         std::pair("together", Scenario{.governor = true,
                                                                        .heat = true,
                                                                        .drift = true,
                                                                        .stalls = true})),
                         [](const auto& scenario) { return scenario.param.first; });

}  // namespace malibench

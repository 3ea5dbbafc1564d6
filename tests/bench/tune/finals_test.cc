#include "bench/tune/finals.h"

#include <gmock/gmock.h>

#include <random>

#include "base/lists.h"

namespace malibench {
namespace {

Configuration Numbered(int64_t number) { return Configuration().With("P", number); }

TEST(Leader, KeepsLuckFromAddingUpOverEqualConfigurations) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> ratio(0.9, 1.1);
  SearchRecord search;
  search.trials = {{Numbered(0), 1}};
  for (int number = 1; number < 100; ++number) {
    const double leader = FindBy(search.trials, LeaderOf(search), &TrialRecord::config)->time;
    search.trials.push_back({Numbered(number), leader * ratio(random)});
  }
  EXPECT_GE(search.Ranking()[0].time, 0.9);
}

TEST(Leader, FollowsARealGainAndIsNeverATrialThatFailed) {
  SearchRecord search;
  search.trials = {{.config = Numbered(0), .fault = NotMeasured()},
                   {Numbered(1), 10},
                   {Numbered(2), 5},
                   {Numbered(3), 4.5}};
  EXPECT_EQ(LeaderOf(search), Numbered(2));
}

}  // namespace
}  // namespace malibench

#include <gtest/gtest.h>

#include "bench/tune/tuner.h"

namespace malibench {
namespace {

TEST(TrialTimeout, HoldsAWholeRestBesideTheTrial) {
  EXPECT_EQ(TrialTimeout({.cool_down = 20}, 0.1), 40);
  EXPECT_EQ(TrialTimeout({.cool_down = 90}, 2), 130);
}

TEST(TrialTimeout, IsTheSettingAtFirstAtMostAndWhereTheUserChoseIt) {
  EXPECT_EQ(TrialTimeout({}, 0), Settings().timeout);
  EXPECT_EQ(TrialTimeout({}, 100), Settings().timeout);
  EXPECT_EQ(TrialTimeout({.timeout = 1000}, 0.1), 1000);
}

}  // namespace
}  // namespace malibench

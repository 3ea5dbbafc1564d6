#include "bench/worker/group_sample.h"

#include <set>

#include "gmock/gmock.h"

namespace malibench {
namespace {

TEST(GroupSample, TheEndsAndTheirNeighboursComeFirstAndThenTheCorners) {
  EXPECT_THAT(GroupsThatMatter({10, 10, 1}, 8), testing::ElementsAre(0, 99, 1, 10, 98, 89, 9, 90));
}

// A group that ran twice would seem to race with itself.
TEST(GroupSample, NoGroupComesTwiceAndNoneIsOutside) {
  for (const Extent groups : {Extent{1, 1, 1}, {2, 1, 1}, {1, 7, 1}, {12, 10, 1}, {3, 4, 5}}) {
    const std::vector<uint64_t> places = GroupsThatMatter(groups, 1000);
    const std::set<uint64_t> distinct(places.begin(), places.end());
    EXPECT_EQ(places.size(), Volume(groups));
    EXPECT_EQ(distinct.size(), Volume(groups));
    EXPECT_EQ(*distinct.rbegin(), Volume(groups) - 1);
  }
}

}  // namespace
}  // namespace malibench

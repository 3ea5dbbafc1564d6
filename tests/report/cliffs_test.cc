#include "report/answers/cliffs.h"

#include "gmock/gmock.h"

namespace malibench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The registers that it needs grow with the product of its two parameters.
BuildResult BuildAt(int64_t items, int64_t rows) {
  const int64_t live = items * rows;
  return {.kernel = "k",
          .seed = items == 1 && rows == 1,
          .mali = MaliStatistics{.occupancy = live > 2 ? 0.5 : 1, .spills = live > 4 ? 3U : 0U},
          .config = Configuration{{{"ITEMS", items}, {"ROWS", rows}}}};
}

TEST(Cliffs, EachIsNamedOnceAndNearestTheDefault) {
  std::vector<BuildResult> builds;
  for (const int64_t items : {1, 2, 4, 8}) {
    for (const int64_t rows : {1, 2}) builds.push_back(BuildAt(items, rows));
  }
  EXPECT_THAT(
      RegisterAdvice(builds, "T628"),
      ElementsAre(HasSubstr("does not spill on a T628, and its occupancy is full"),
                  "k: at ITEMS=8 it spills on a T628; 4 is the most that does not.",
                  "k: at ITEMS=4 its occupancy falls to 50%; 2 is the most that keeps it full.",
                  "k: with ITEMS=2, at ROWS=2 its occupancy falls to 50%; 1 is the most that keeps "
                  "it full.",
                  "k: with ITEMS=4, at ROWS=2 it spills on a T628; 1 is the most that does not."));
}

TEST(Cliffs, AnArrayInMemoryIsToldThoughNothingSpills) {
  BuildResult build = BuildAt(1, 1);
  build.private_bytes = 512;
  EXPECT_THAT(RegisterAdvice({build}, "G610"), ElementsAre(HasSubstr("keeps 512 bytes")));
}

TEST(Cliffs, NoneIsClaimedWhereALargerValueIsFine) {
  std::vector<BuildResult> builds = {BuildAt(1, 1), BuildAt(8, 1), BuildAt(16, 1)};
  builds[2].mali = builds[0].mali;
  EXPECT_THAT(RegisterAdvice(builds, "T628"), ElementsAre(HasSubstr("at its default")));
}

}  // namespace
}  // namespace malibench

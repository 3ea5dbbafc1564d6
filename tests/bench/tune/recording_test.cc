#include "tests/bench/tune/recording.h"

#include <gmock/gmock.h>

#include "tests/support/support.h"

namespace malibench {
namespace {

TEST(Recording, ReadsItsRows) {
  for (const char* csv : {"LX,TYPE,time_ms\n16,half,1.5\n8,float,3\n8,half,\n",
                          "\xEF\xBB\xBFLX,TYPE,ms\r\n16,half,1.5\r\n\r\n8,float,3\r\n8,half,nan"}) {
    SCOPED_TRACE(csv);
    const Recording recording(csv);
    const std::vector<Configuration> all = recording.space().All();
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(all[2].Text(), "LX=16 TYPE=half");
    EXPECT_EQ(recording.TimeOf(all[0]), 3);
    EXPECT_EQ(recording.TimeOf(all[1]), std::nullopt);
    EXPECT_EQ(recording.TimeOf(all[2]), 1.5);
    EXPECT_EQ(recording.Replay(1, 50, 8).at(2), 1);
  }
}

TEST(Recording, SaysWhatIsWrongWithAFile) {
  for (const auto& [csv, cause] : {std::pair("", "needs a header"),
                                   {"A,time\n", "needs a header"},
                                   {"1,2\n3,4\n", "needs a header"},
                                   {"A,A,time\n1,2,3\n", "distinct names"},
                                   {"A,time\n1,2\n\n1,2,3\n", "line 4 has 3 cells"},
                                   {"A;time\n1;2\n", "commas between them"},
                                   {"A,time\n1,\n", "no time above zero"}}) {
    EXPECT_THAT(ErrorOf([text = csv] { const Recording recording(text); }),
                testing::HasSubstr(cause));
  }
}

}  // namespace
}  // namespace malibench

#include "report/answers/program_advice.h"

#include "base/text.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

// A run of one second on a GPU with a memory of its own, whose kernel takes 0.1 s.
bool Advises(const char* words, double copy_seconds, double wait_seconds) {
  const ProgramProfile profile{.wall_seconds = 1,
                               .wait_seconds = wait_seconds,
                               .threads = 1,
                               .launches = 1,
                               .devices = {{"GPU"}},
                               .ranges = {{"k", 1, 1, 0.1, 1 << 20}},
                               .transfers = {{"write", 1, 1, 1 << 30, copy_seconds}}};
  return Contains(Join(ProgramAdvice(profile), " "), words);
}

TEST(ProgramAdvice, CopiesOverABusCountOnlyIfTheyOutlastTheKernels) {
  EXPECT_TRUE(Advises("longer than its kernels", 0.2, 0.9));
  EXPECT_FALSE(Advises("It copies", 0.05, 0.9));
}

TEST(ProgramAdvice, TheHostIsNamedOnlyIfItTakesMostOfTheRun) {
  EXPECT_TRUE(Advises("the host's own work", 0.05, 0.3));
  EXPECT_FALSE(Advises("the host's own work", 0.05, 0.7));
}

}  // namespace
}  // namespace malibench

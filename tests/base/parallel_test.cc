#include "base/parallel.h"

#include <atomic>

#include "tests/support/support.h"

namespace malibench {

TEST(Parallel, KeptThreadsMakeEveryCallOnceInLoopAfterLoop) {
  KeptThreads threads;
  for (uint64_t count = 0; count < 20; ++count) {
    std::vector<std::atomic<int>> calls(static_cast<size_t>(3 * count));
    threads.LendTo([&] {
      ParallelFor(count, [&](uint64_t i) {
        ParallelFor(3, [&](uint64_t inner) { ++calls[static_cast<size_t>(3 * i + inner)]; });
      });
    });
    ASSERT_TRUE(std::ranges::all_of(calls, [](const auto& one) { return one == 1; })) << count;
  }
}

TEST(Parallel, AnExceptionPassesOnAndLeavesTheThreadsUsable) {
  KeptThreads threads;
  const auto fail = [](uint64_t /*i*/) { throw std::range_error("no"); };
  EXPECT_THROW(threads.LendTo([&] { ParallelFor(100, fail); }), std::range_error);
  std::atomic<uint64_t> sum = 0;
  threads.LendTo([&] { ParallelFor(100, [&](uint64_t i) { sum += i; }); });
  EXPECT_EQ(sum, 4950U);
}

}  // namespace malibench

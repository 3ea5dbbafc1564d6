#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

namespace malibench {

void ParallelFor(uint64_t count, const std::function<void(uint64_t)>& body) {
  // Beyond this, starting threads costs more than memory-bound work gains.
  constexpr uint64_t kMaxThreads = 32;
  cpu_set_t cores;
  const int usable = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  std::atomic<uint64_t> next = 0;
  const auto work = [&] {
    for (uint64_t i = next++; i < count; i = next++) body(i);
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min({count, static_cast<uint64_t>(usable), kMaxThreads})) {
    helpers.emplace_back(work);
  }
  work();
  for (std::thread& helper : helpers) helper.join();
}

}  // namespace malibench

#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace malibench {

// Calls body(0) ... body(count - 1) on the cores that this process may use. The first exception
// passes on. No thread outlives the call, so the caller may fork afterwards.
void ParallelFor(uint64_t count, const std::function<void(uint64_t)>& body);

class ThreadPool;

// Threads for many short loops in a row, each of which would otherwise start its own.
class KeptThreads {
 public:
  KeptThreads();
  ~KeptThreads();

  // Calls `task`, whose calls of ParallelFor use these threads. One task may run at a time.
  void LendTo(const std::function<void()>& task);

 private:
  std::unique_ptr<ThreadPool> pool_;
};

}  // namespace malibench

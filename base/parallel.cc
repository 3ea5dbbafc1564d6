#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace malibench {

class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    {
      const std::scoped_lock lock(mutex_);
      is_ending_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // Calls `work` on this thread, and on up to so many others that wake before it has returned.
  void Run(size_t helpers, const std::function<void()>& work) {
    while (threads_.size() < helpers) threads_.emplace_back([this] { Serve(); });
    std::unique_lock lock(mutex_);
    work_ = &work;
    wanted_ = helpers;
    lock.unlock();
    has_work_.notify_all();
    work();
    lock.lock();
    wanted_ = 0;
    is_idle_.wait(lock, [this] { return busy_ == 0; });
  }

 private:
  void Serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return wanted_ > 0 || is_ending_; });
      if (is_ending_) return;
      --wanted_;
      ++busy_;
      lock.unlock();
      (*work_)();
      lock.lock();
      if (--busy_ == 0) is_idle_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable is_idle_;
  const std::function<void()>* work_ = nullptr;
  size_t wanted_ = 0;
  size_t busy_ = 0;
  bool is_ending_ = false;
  std::vector<std::thread> threads_;
};

namespace {

thread_local ThreadPool* lent_pool = nullptr;

}  // namespace

KeptThreads::KeptThreads() : pool_(std::make_unique<ThreadPool>()) {}

KeptThreads::~KeptThreads() = default;

void KeptThreads::LendTo(const std::function<void()>& task) {
  ThreadPool* const before = std::exchange(lent_pool, pool_.get());
  try {
    task();
  } catch (...) {
    lent_pool = before;
    throw;
  }
  lent_pool = before;
}

void ParallelFor(uint64_t count, const std::function<void(uint64_t)>& body) {
  // Beyond this, more threads cost more than memory-bound work gains.
  constexpr uint64_t kMaxThreads = 32;
  if (count == 0) return;
  cpu_set_t cores;
  const int usable = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  std::atomic<uint64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&] {
    // A loop within this one must not use the same threads.
    ThreadPool* const lent = std::exchange(lent_pool, nullptr);
    try {
      for (uint64_t i = next++; i < count && !failed; i = next++) body(i);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
    lent_pool = lent;
  };
  ThreadPool own;
  (lent_pool != nullptr ? *lent_pool : own)
      .Run(static_cast<size_t>(std::min({count, static_cast<uint64_t>(usable), kMaxThreads})) - 1,
           work);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace malibench

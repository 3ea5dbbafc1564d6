// Writing to the folder of records. Without one, as under `apply`, nothing is counted or timed.
#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <utility>

#include "intercept/records.h"

namespace malibench::intercept {

struct ThreadState {
  bool in_call = false;
  bool in_callback = false;
  bool has_unawaited_launch = false;
  uint32_t number = 0;  // From 1, once it has been counted.
};
inline thread_local ThreadState thread_state;

// For as long as it lives.
class Assignment {
 public:
  Assignment(bool& flag, bool value) : flag_(flag), before_(std::exchange(flag, value)) {}
  Assignment(const Assignment&) = delete;
  Assignment& operator=(const Assignment&) = delete;
  ~Assignment() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

// It guards all of the library's tables, and is never held during a call to the driver.
std::mutex& TablesMutex();

// Other processes add to the same numbers. Returns what it held before.
inline uint64_t Add(uint64_t& counter, uint64_t amount = 1) {
  return __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}
inline uint64_t Load(const uint64_t& counter) {
  return __atomic_load_n(&counter, __ATOMIC_RELAXED);
}
inline bool Change(uint64_t& counter, uint64_t from, uint64_t to) {
  return __atomic_compare_exchange_n(&counter, &from, to, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

// Null if the file is missing or too short.
void* MapShared(const std::filesystem::path& file, uint64_t bytes);

uint64_t Now();  // In nanoseconds.

class Recorder {
 public:
  // Null if nothing is to be recorded. It is never destroyed, since other threads outlive exit().
  static Recorder* Get();
  static bool Captures() { return Get() != nullptr && Get()->settings.captures; }

  void Log(const LogLine& line) const;
  // For what a program may repeat without end.
  void LogOnce(const LogLine& line);
  void AddTime(Span span);
  Tally& TallyOf(Span::Kind kind, uint32_t index) const;

  // The row with that key, and whether this call made it. When the table is nearly full, only
  // `is_last_resort` makes one.
  std::pair<uint32_t, bool> RowFor(uint64_t key, bool is_last_resort) const;

  std::filesystem::path folder;
  RecordSettings settings;
  Counters* counters = nullptr;

 private:
  Span* spans_ = nullptr;
  std::vector<std::string> logged_;
};

// Charges its lifetime to one of the thread's activities.
class ActivityTimer {
 public:
  explicit ActivityTimer(Activity activity);
  ActivityTimer(const ActivityTimer&) = delete;
  ActivityTimer& operator=(const ActivityTimer&) = delete;
  ~ActivityTimer();

  uint64_t start() const { return start_; }

 private:
  Activity activity_;
  uint64_t start_;
};

}  // namespace malibench::intercept

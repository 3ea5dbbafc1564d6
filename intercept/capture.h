// Taking a snapshot of the first of each distinct launch.
#pragma once

#include "intercept/arguments.h"

namespace malibench::intercept {

struct LaunchCall {
  const Driver& driver;
  cl_command_queue queue;
  cl_kernel kernel;
  RangeRecord range;
  cl_uint waits;
  const cl_event* wait_list;
};

// Nothing that goes wrong here reaches the program. It is logged as the reason.
class LaunchCapture {
 public:
  // `launch_key` is of its kernel, device and range.
  LaunchCapture(const LaunchCall& call, const Kernel& kernel, const Queue& queue,
                uint64_t launch_key);

  // Launches with one key are not distinct.
  uint64_t key() const { return key_; }

  void Before(uint32_t row);
  void After(bool was_accepted);

 private:
  void Describe(const Kernel& kernel);
  void RequireRoom() const;
  // Returns false if that might never end.
  bool AwaitEarlierCommands() const;
  // Returns the hash, and whether it is all zeros.
  std::pair<std::string, bool> Store(const ArrayPlace& place, uint64_t bytes) const;
  void AddGroupLimits();
  void LogFailure(const std::string& why) const;

  const LaunchCall& call_;
  const Queue& queue_;
  uint64_t launch_key_;
  uint64_t key_;
  bool is_wanted_ = false;
  bool is_first_of_its_kind_ = true;
  bool is_under_way_ = false;
  Snapshot snapshot_;
  std::vector<ArrayPlace> places_;
};

}  // namespace malibench::intercept

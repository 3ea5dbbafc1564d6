// The tuned sizes of groups, for launches that leave theirs to the driver.
#pragma once

#include <functional>
#include <unordered_map>

#include "intercept/objects.h"

namespace malibench::intercept {

class GroupSizes {
 public:
  // Null if there is no table.
  static GroupSizes* Get();

  // Calls `launch` with the tuned group, if there is one. Returns whether the driver took it.
  bool TryLaunch(const Kernel& kernel, const Queue& queue, const RangeRecord& range,
                 const std::function<cl_int(const size_t* local)>& launch);

 private:
  GroupTable table_;
  std::unordered_multimap<uint64_t, size_t> places_;  // By the key of a launch on no device.
  std::vector<uint64_t> device_keys_;
  GroupCounts* counts_ = nullptr;
};

}  // namespace malibench::intercept

// How large each case's arrays are on a device.
#pragma once

#include <optional>
#include <vector>

#include "kernels/plan/case.h"
#include "platform/vendors/quirks.h"

namespace malibench {

class Sizing {
 public:
  // Defaults follow from total memory, never from free memory, so they do not vary between runs.
  Sizing(const Profile& profile, uint64_t host_bytes, std::optional<uint64_t> chosen_size,
         std::optional<GridSize> chosen_grid = std::nullopt);

  bool Fits(const std::vector<Array>& arrays) const;
  // With room to spare, as a set of many cases must.
  bool FitsEasily(const std::vector<Array>& arrays) const;
  // For the arrays of so many plans, beside what else is using the host's memory. Throws
  // std::runtime_error if there is none for one plan alone. They already have `held` bytes of it.
  bool HasRoomFor(const std::vector<Array>& arrays, size_t plans, uint64_t held = 0) const;
  // What they take of the host's memory.
  uint64_t HostBytes(const std::vector<Array>& arrays) const;

  // With the least work, for a case that is fitted. Throws Unsupported.
  Params ParamsFor(const Case& bench_case) const;

  // Throws InputError, naming the largest size that would do, unless the chosen one fits every case
  // with no more than `available` bytes of the host's.
  void CheckChosenSize(const Cases& cases, std::optional<uint64_t> available) const;

 private:
  uint64_t StagingFor(const std::vector<Array>& arrays) const;

  DeviceInfo device_;
  uint64_t host_budget_;
  bool maps_buffers_;
  uint64_t default_size_;
  std::optional<uint64_t> chosen_size_;
  std::optional<GridSize> chosen_grid_;
};

uint64_t Footprint(const std::vector<Array>& arrays);

}  // namespace malibench

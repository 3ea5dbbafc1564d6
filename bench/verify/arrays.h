// A plan's arrays on the device: allocated, filled, poisoned and checked.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "bench/verify/array_pool.h"
#include "bench/verify/comparing.h"

namespace malibench {

class DeviceArrays {
 public:
  DeviceArrays(Device& device, const Plan& plan, ArrayPool& pool);

  Memory& operator[](const Array& array) const { return *memory_.at(array); }

  // Back to how they start: poison, or their initial contents.
  void Reset(const std::vector<Array>& arrays);
  // Only those that are updated in place, and as quickly as can be.
  void Restore();

  // Each checks the guards, and every element that is not scratch. They throw WrongResult.
  void Verify(const std::vector<Array>& arrays);
  void VerifyInputs();

 private:
  Device& device_;
  std::map<Array, std::shared_ptr<Memory>> memory_;
  std::map<Array, Memory> originals_;
};

}  // namespace malibench

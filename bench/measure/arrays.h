// A plan's arrays on the device: allocated, filled, poisoned and checked.
#pragma once

#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

#include "bench/measure/array_pool.h"

namespace malibench {

// The message names the first bad element.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class DeviceArrays {
 public:
  DeviceArrays(Device& device, const Plan& plan, ArrayPool& pool);

  const Memory& operator[](const Array& array) const { return *memory_.at(array); }

  // Back to how they start: poison, or their initial contents.
  void Reset(const std::vector<Array>& arrays);

  // Checks every element, and the guards. Throws WrongResult.
  void Verify(const std::vector<Array>& arrays);
  // Whether every input still holds what it was given.
  bool InputsAreIntact();

 private:
  std::map<Array, std::shared_ptr<Memory>> memory_;
};

}  // namespace malibench

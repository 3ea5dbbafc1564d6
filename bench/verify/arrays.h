// A plan's arrays on the device: allocated, filled, poisoned and checked.
#pragma once

#include <map>
#include <memory>

#include "bench/verify/array_pool.h"
#include "bench/verify/comparing.h"

namespace malibench {

// The memory that one configuration uses.
struct Layout {
  std::vector<Array> arrays;
  // Before a pass, and after an odd number of swaps.
  std::map<Array, std::shared_ptr<Memory>> memory;
  std::map<Array, std::shared_ptr<Memory>> swapped;
  bool ends_swapped = false;

  const auto& InStep(uint64_t step) const { return step % 2 == 0 ? memory : swapped; }
  Memory& After(const Array& array) const { return *(ends_swapped ? swapped : memory).at(array); }
};

class DeviceArrays {
 public:
  // It allocates, and takes up, the arrays that every configuration has alike.
  DeviceArrays(Device& device, const Plan& plan, ArrayPool& pool);

  // Scratch whose size is tuned lasts as long as a layout that has it. Throws Unsupported.
  std::shared_ptr<const Layout> LayoutFor(const Configuration& config, uint64_t repeats = 1);
  // All that follows is about this one.
  void Adopt(std::shared_ptr<const Layout> layout) { layout_ = std::move(layout); }
  const Layout& layout() const { return *layout_; }

  Memory& operator[](const Array& array) const { return *layout_->memory.at(array); }

  // Back to how they start: poison, or their initial contents.
  void Reset(const std::vector<Array>& arrays);
  // Only those that are updated in place, and as quickly as can be.
  void Restore();

  // Each checks the guards, and every element that is not scratch. They throw WrongResult.
  void Verify(const std::vector<Array>& arrays);
  void VerifyInputs();

 private:
  std::shared_ptr<Memory> Allocate(const ArraySpec& array, uint64_t count) const;
  std::shared_ptr<Memory> SizedScratch(const Array& array, const Configuration& config);

  Device& device_;
  std::vector<Array> all_;
  std::vector<std::pair<Array, Array>> swaps_;
  bool in_three_launches_;
  std::map<Array, std::shared_ptr<Memory>> memory_;
  std::map<std::pair<Array, uint64_t>, std::weak_ptr<Memory>> sized_scratch_;
  std::map<Array, Memory> originals_;
  std::shared_ptr<const Layout> layout_;
};

}  // namespace malibench

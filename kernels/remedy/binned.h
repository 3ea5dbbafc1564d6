// out[index[i]] = in[i] by way of bins, for an index that is a permutation. See binned.cl.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/plan/case.h"
#include "model/device/device_info.h"

namespace malibench::remedy {

// Every length is a power of two, whatever the count.
struct Binning {
  // One level fits its bins to the cache. Two fit the second's to local memory.
  Binning(const DeviceInfo& device, uint32_t count, uint32_t level_count);

  struct Level {
    uint32_t shift;  // A bin has 2^shift elements.
    uint32_t bins;   // In each bin of the level before.
  };
  std::vector<Level> levels;
  uint32_t longest_tile;  // The pairs that a group can sort at once.
  uint32_t most_groups;   // In one launch.
};

std::vector<Step> BinnedSteps(const Binning& binning, const Array& in, const Array& index,
                              const Array& out);

Space BinnedShapes();

}  // namespace malibench::remedy

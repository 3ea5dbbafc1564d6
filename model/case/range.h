// The work-items of one launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace malibench {

using Extent = std::array<uint64_t, 3>;
using GridSize = std::array<uint32_t, 2>;  // Columns and rows.

struct Range {
  uint32_t dimensions = 1;
  Extent global{1, 1, 1};
  std::optional<Extent> local;  // Without it, the driver chooses.
  Extent offset{0, 0, 0};

  bool operator==(const Range&) const = default;
  Extent Groups() const {
    const Extent group = local.value();
    return {global[0] / group[0], global[1] / group[1], global[2] / group[2]};
  }
  bool IsWholeGroups() const {
    return !local || (global[0] % (*local)[0] == 0 && global[1] % (*local)[1] == 0 &&
                      global[2] % (*local)[2] == 0);
  }
};

constexpr uint64_t Volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

struct Rectangle {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

}  // namespace malibench

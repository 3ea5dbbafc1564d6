// How many work-items a kernel needs at a given shape. Ranges are rounded up to whole groups, so
// the built-in kernels test their bounds.
#pragma once

#include <cstdint>
#include <functional>

#include "model/case/configuration.h"
#include "model/case/range.h"

namespace malibench {

using RangeOf = std::function<Range(const Configuration&)>;

// A row-major grid whose rows start `pitch` elements apart.
struct Grid {
  static constexpr uint32_t kWidestVector = 16;

  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t pitch = 0;

  // A grid of about `elements`, wider than it is tall, with rows aligned for any vector.
  static Grid Of(uint32_t elements);
  static Grid Of(const GridSize& size);
  uint32_t elements() const { return pitch * rows; }
  uint64_t cells() const { return uint64_t{columns} * rows; }
};

// Each work-item takes width x items elements.
RangeOf Linear(uint64_t elements);

// A single work-item, whatever the shape.
RangeOf OneWorkItem();

// A fixed number of work-items, whatever the width and items.
RangeOf WorkItems(uint64_t count);

// Each work-item takes `width` columns of `items` rows. Unless the shape has a 2-D group, groups
// are at most `group_columns` wide, and no wider than the area needs. The global offset is the
// work-item that holds the area's corner.
RangeOf Area(Rectangle area, uint32_t group_columns = UINT32_MAX);
RangeOf Area(const Grid& grid, uint32_t group_columns = UINT32_MAX);

}  // namespace malibench

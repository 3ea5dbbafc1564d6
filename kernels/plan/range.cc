#include "kernels/plan/range.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/units.h"

namespace malibench {

Grid Grid::Of(const GridSize& size) {
  return {size[0], size[1], static_cast<uint32_t>(RoundUp(size[0], kWidestVector))};
}

Grid Grid::Of(uint32_t elements) {
  const uint32_t columns = std::has_single_bit(elements)
                               ? std::min(elements, 2U << std::countr_zero(elements) / 2)
                               : static_cast<uint32_t>(std::sqrt(2.0 * elements));
  const auto pitch = static_cast<uint32_t>(RoundUp(columns, kWidestVector));
  return {columns, std::max(1U, elements / pitch), pitch};
}

RangeOf Linear(uint64_t elements) {
  return [=](const Configuration& shape) {
    return WorkItems(DivideUp(elements, shape.Integer(kWidth, 1) * shape.Integer(kItems, 1)))(
        shape);
  };
}

RangeOf OneWorkItem() {
  return [](const Configuration&) { return Range{.local = Extent{1, 1, 1}}; };
}

RangeOf WorkItems(uint64_t count) {
  return [=](const Configuration& shape) {
    const uint64_t group = shape.Integer(kGroup, 1);
    return Range{.global = {RoundUp(count, group), 1, 1}, .local = Extent{group, 1, 1}};
  };
}

RangeOf Area(Rectangle area, uint32_t group_columns) {
  return [=](const Configuration& shape) {
    const uint64_t width = shape.Integer(kWidth, 1);
    const uint64_t items = shape.Integer(kItems, 1);
    const uint64_t group = shape.Integer(kGroup, 1);
    const uint64_t left = area.x / width;
    const uint64_t top = area.y / items;
    const uint64_t across = DivideUp(area.x + area.width, width) - left;
    const uint64_t down = DivideUp(area.y + area.height, items) - top;
    const auto usual =
        std::min<int64_t>(group_columns, static_cast<int64_t>(std::bit_ceil(across)));
    const uint64_t group_across = std::min<uint64_t>(group, shape.Integer(kGroupColumns, usual));
    const uint64_t group_down = group / group_across;
    return Range{.dimensions = 2,
                 .global = {RoundUp(across, group_across), RoundUp(down, group_down), 1},
                 .local = Extent{group_across, group_down, 1},
                 .offset = {left, top, 0}};
  };
}

RangeOf Area(const Grid& grid, uint32_t group_columns) {
  return Area(Rectangle{0, 0, grid.columns, grid.rows}, group_columns);
}

}  // namespace malibench

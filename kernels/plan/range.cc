#include "kernels/plan/range.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/units.h"

namespace malibench {

Grid Grid::Of(uint32_t elements) {
  constexpr uint32_t kWidestVector = 16;
  const uint32_t columns = std::has_single_bit(elements)
                               ? std::min(elements, 2U << std::countr_zero(elements) / 2)
                               : static_cast<uint32_t>(std::sqrt(2.0 * elements));
  const auto pitch = static_cast<uint32_t>(RoundUp(columns, kWidestVector));
  return {columns, std::max(1U, elements / pitch), pitch};
}

RangeOf Linear(uint64_t elements) {
  return [=](const Shape& shape) {
    return WorkItems(DivideUp(elements, uint64_t{shape.width} * shape.items))(shape);
  };
}

RangeOf OneWorkItem() {
  return [](const Shape&) { return Range{}; };
}

RangeOf WorkItems(uint64_t count) {
  return [=](const Shape& shape) {
    return Range{.global = {RoundUp(count, shape.group), 1}, .local = {shape.group, 1}};
  };
}

RangeOf Area(Rectangle area, uint32_t group_columns) {
  return [=](const Shape& shape) {
    const uint64_t left = area.x / shape.width;
    const uint64_t top = area.y / shape.items;
    const uint64_t across = DivideUp(area.x + area.width, shape.width) - left;
    const uint64_t down = DivideUp(area.y + area.height, shape.items) - top;
    const uint64_t group_across =
        std::min<uint64_t>({shape.group, group_columns, std::bit_ceil(across)});
    const uint64_t group_down = shape.group / group_across;
    return Range{.dimensions = 2,
                 .global = {RoundUp(across, group_across), RoundUp(down, group_down)},
                 .local = {group_across, group_down},
                 .offset = {left, top}};
  };
}

RangeOf Area(const Grid& grid, uint32_t group_columns) {
  return Area(Rectangle{0, 0, grid.columns, grid.rows}, group_columns);
}

}  // namespace malibench

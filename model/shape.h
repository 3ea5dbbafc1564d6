#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>

#include "base/json_fwd.h"

namespace malibench {

// How a kernel's work is divided. The first two reach the kernel as -DWIDTH and -DITEMS.
struct Shape {
  uint32_t width = 1;    // Elements in a vector.
  uint32_t items = 1;    // Vectors, or rows, for each work-item.
  uint32_t group = 256;  // Work-items in a work-group.

  auto operator<=>(const Shape&) const = default;

  // "4x1x256".
  std::string Text() const {
    return std::to_string(width) + "x" + std::to_string(items) + "x" + std::to_string(group);
  }
};
MALIBENCH_JSON(Shape);

// `global` is rounded up to whole groups, so kernels test their bounds.
struct Range {
  uint32_t dimensions = 1;
  std::array<uint64_t, 2> global{1, 1};
  std::array<uint64_t, 2> local{1, 1};
  std::array<uint64_t, 2> offset{0, 0};
};

struct Rectangle {
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

}  // namespace malibench

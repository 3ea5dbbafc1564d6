#include "kernels/plan/case.h"

namespace malibench {

std::vector<Shape> ShapeSpace::All() const {
  std::vector<Shape> shapes;
  for (const uint32_t width : widths) {
    for (const uint32_t count : items) {
      for (const uint32_t group : groups) shapes.push_back({width, count, group});
    }
  }
  return shapes;
}

ShapeSpace AnyShape() { return {{1, 2, 4, 8, 16}, {1, 2, 4, 8}, AnyGroup().groups}; }

ShapeSpace AnyGroup(uint32_t width) { return {{width}, {1}, {32, 64, 128, 256, 512}}; }

ShapeSpace NoShape() { return {{1}, {1}, {1}}; }

Params Case::AwkwardParams() const {
  constexpr uint64_t kElements = 70001;  // Above 16 x 8 x 512.
  constexpr uint64_t kWork = 263;
  return {4 * kElements, fit ? std::min(fit->most, kWork) : 0, true};
}

}  // namespace malibench

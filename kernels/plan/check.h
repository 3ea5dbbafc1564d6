// When an output element counts as right. The expected bits always do.
#pragma once

#include <cstdint>
#include <functional>
#include <variant>

#include "kernels/plan/element.h"

namespace malibench {

struct Exact {};

// |found - expected| <= max(absolute, tolerance * max(1, |expected|))
struct Within {
  double tolerance = 0;
  double absolute = 0;

  // A NaN is near only a NaN, and an infinity only itself.
  bool Holds(double found, double expected) const;
};

// Where several work-items write one element: are these bits a legal outcome too?
struct AnyOf {
  std::function<bool(uint32_t i, uint64_t bits)> accepts;
};

using Check = std::variant<Exact, Within, AnyOf>;

// For element i, whose bits differ from those expected.
bool Accepts(const Check& check, Element type, uint32_t i, uint64_t found, uint64_t expected);

}  // namespace malibench

// When an output element counts as right. The expected bits always do.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <variant>

#include "kernels/plan/element.h"

namespace malibench {

struct Exact {};

struct Within {
  double tolerance = 0;  // A share of |expected|, or of `floor` where that is more.
  double absolute = 0;
  double scale_tolerance = 0;  // A share of `typical`, for sums whose terms cancel.
  // For a user's output, these two are set from its expected values.
  double floor = 1;
  double typical = 0;

  double Allowance(double expected) const {
    return std::max(std::max(absolute, scale_tolerance * typical),
                    tolerance * std::max(floor, std::abs(expected)));
  }

  // A NaN is near only a NaN, and an infinity only itself.
  bool Holds(double found, double expected) const {
    if (!std::isfinite(found) || !std::isfinite(expected))
      return found == expected || (std::isnan(found) && std::isnan(expected));
    return std::abs(found - expected) <= Allowance(expected);
  }
};

// Where several work-items write one element: are these bits a legal outcome too?
struct AnyOf {
  std::function<bool(uint32_t i, uint64_t bits)> accepts;
};

using Check = std::variant<Exact, Within, AnyOf>;

// For element i, whose bits differ from those expected.
bool Accepts(const Check& check, Element type, uint32_t i, uint64_t found, uint64_t expected);

}  // namespace malibench

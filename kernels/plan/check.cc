#include "kernels/plan/check.h"

#include <algorithm>
#include <cmath>

#include "kernels/plan/data.h"

namespace malibench {

bool Within::Holds(double found, double expected) const {
  if (!std::isfinite(found) || !std::isfinite(expected))
    return found == expected || (std::isnan(found) && std::isnan(expected));
  return std::abs(found - expected) <=
         std::max(absolute, tolerance * std::max(1.0, std::abs(expected)));
}

bool Accepts(const Check& check, Element type, uint32_t i, uint64_t found, uint64_t expected) {
  if (const auto* any = std::get_if<AnyOf>(&check)) return any->accepts(i, found);
  const auto* within = std::get_if<Within>(&check);
  // As a float the poison is next to zero, so no tolerance may reach it from either side.
  const uint64_t poison = kPoison<uint64_t> >> (64 - 8 * BytesOf(type));
  if (within == nullptr || found == poison || expected == poison) return false;
  return within->Holds(NumberIn(type, found), NumberIn(type, expected));
}

}  // namespace malibench

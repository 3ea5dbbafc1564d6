#include "kernels/plan/check.h"

#include "kernels/plan/data.h"

namespace malibench {

bool Accepts(const Check& check, Element type, uint32_t i, uint64_t found, uint64_t expected) {
  if (const auto* any = std::get_if<AnyOf>(&check)) return any->accepts(i, found);
  const auto* within = std::get_if<Within>(&check);
  // As a float the poison is next to zero, so no tolerance may reach it from either side.
  const uint64_t poison = kPoison<uint64_t> >> (64 - 8 * BytesOf(type));
  if (within == nullptr || found == poison || expected == poison) return false;
  return within->Holds(NumberIn(type, found), NumberIn(type, expected));
}

}  // namespace malibench

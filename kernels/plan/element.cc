#include "kernels/plan/element.h"

#include <array>
#include <bit>
#include <cmath>

namespace malibench {

namespace {

constexpr std::array<std::pair<const char*, uint32_t>, 11> kElements = {{{"char", 1},
                                                                         {"uchar", 1},
                                                                         {"short", 2},
                                                                         {"ushort", 2},
                                                                         {"int", 4},
                                                                         {"uint", 4},
                                                                         {"long", 8},
                                                                         {"ulong", 8},
                                                                         {"half", 2},
                                                                         {"float", 4},
                                                                         {"double", 8}}};

double FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

}  // namespace

uint32_t BytesOf(Element type) { return kElements.at(static_cast<size_t>(type)).second; }

const char* NameOf(Element type) { return kElements.at(static_cast<size_t>(type)).first; }

double NumberIn(Element type, uint64_t bits) {
  if (type == Element::kHalf) return FromHalf(static_cast<uint16_t>(bits));
  if (type == Element::kFloat) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Element::kDouble) return std::bit_cast<double>(bits);
  const uint32_t unused = 64 - 8 * BytesOf(type);
  if (IsUnsigned(type)) return static_cast<double>(bits << unused >> unused);
  return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

}  // namespace malibench

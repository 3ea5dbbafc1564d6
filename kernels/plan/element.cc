#include "kernels/plan/element.h"

#include <algorithm>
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

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(1023 + exponent) << 52);
}

double FromHalf(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const int fraction = bits & 1023;
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? fraction * 0x1p-24
                                      : (1024 + fraction) * PowerOfTwo(exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

template <typename Stored>
std::vector<double> Converted(std::span<const std::byte> bytes, const auto& convert) {
  std::vector<double> numbers(bytes.size() / sizeof(Stored));
  for (size_t i = 0; i < numbers.size(); ++i) {
    Stored value{};
    std::memcpy(&value, &bytes[i * sizeof(value)], sizeof(value));
    numbers[i] = convert(value);
  }
  return numbers;
}

template <typename Stored>
std::vector<double> Widened(std::span<const std::byte> bytes) {
  return Converted<Stored>(bytes, [](Stored value) { return static_cast<double>(value); });
}

}  // namespace

uint32_t BytesOf(Element type) { return kElements.at(static_cast<size_t>(type)).second; }

const char* NameOf(Element type) { return kElements.at(static_cast<size_t>(type)).first; }

std::vector<double> NumbersIn(Element type, std::span<const std::byte> bytes) {
  if (type == Element::kHalf) return Converted<uint16_t>(bytes, FromHalf);
  // In the order of Element.
  constexpr std::array kOfType = {Widened<int8_t>,   Widened<uint8_t>, Widened<int16_t>,
                                  Widened<uint16_t>, Widened<int32_t>, Widened<uint32_t>,
                                  Widened<int64_t>,  Widened<uint64_t>};
  if (type == Element::kFloat) return Widened<float>(bytes);
  if (type == Element::kDouble) return Widened<double>(bytes);
  return kOfType.at(static_cast<size_t>(type))(bytes);
}

uint16_t HalfBits(double value) {
  const int sign = std::signbit(value) ? 0x8000 : 0;
  const double size = std::abs(value);
  if (std::isnan(value)) return 0x7e00;
  if (size >= 65520) return static_cast<uint16_t>(sign | 0x7c00);
  const int exponent = std::max(-14, static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1023);
  // A carry out of the fraction lands in the exponent, which is what rounding up needs.
  const auto steps = static_cast<int>(std::rint(size * PowerOfTwo(10 - exponent)));
  return static_cast<uint16_t>(sign | (((exponent + 14) << 10) + steps));
}

double NumberIn(Element type, uint64_t bits) {
  if (type == Element::kHalf) return FromHalf(static_cast<uint16_t>(bits));
  if (type == Element::kFloat) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == Element::kDouble) return std::bit_cast<double>(bits);
  const uint32_t unused = 64 - 8 * BytesOf(type);
  if (IsUnsigned(type)) return static_cast<double>(bits << unused >> unused);
  return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

}  // namespace malibench

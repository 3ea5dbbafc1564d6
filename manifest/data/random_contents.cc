#include "manifest/data/random_contents.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "base/format.h"

namespace malibench::manifest {
namespace {

// 64 bits for each index. A loop that needs only one half of them vectorises.
struct RandomBits {
  uint32_t salt = 0;  // Tells one array from another.

  uint32_t Low(uint32_t i) const { return Mix(i + (salt + 1) * 0x9e3779b9U); }
  uint32_t High(uint32_t i) const { return Mix(~Low(i)); }
  uint64_t operator()(uint32_t i) const { return uint64_t{High(i)} << 32 | Low(i); }
};

// The high end itself is never drawn.
bool Holds(Element type, Number low, Number high) {
  const auto stored = [&](Number number) { return NumberIn(type, BitsOf(number, type)); };
  if (IsReal(type)) return std::isfinite(stored(low)) && std::isfinite(stored(high));
  if (low.is_real || high.is_real) return false;
  const Number last = Number::Whole(high.whole - 1);
  return stored(low) == low.AsReal() && stored(last) == last.AsReal();
}

// These are made again for each check, so they are made a block at a time in their own type.
template <typename Function>
Contents Tabulated(Element type, const Function& bits_at) {
  const auto as = [&]<typename Bits>(Bits) {
    return Tabulate([=](uint32_t i) { return static_cast<Bits>(bits_at(i)); });
  };
  const uint32_t size = BytesOf(type);
  return size == 1   ? as(uint8_t{})
         : size == 2 ? as(uint16_t{})
         : size == 4 ? as(uint32_t{})
                     : as(uint64_t{});
}

// `count` of them, from `start` on.
struct Integers {
  uint64_t start = 0;
  uint64_t count = 0;
};

// For 64 bits the timed set leaves two clear, so that an expression can add or double its values.
Integers AnyIntegers(Element type, bool both_signs) {
  const uint32_t bits = std::min(62U, 8 * BytesOf(type));
  const bool from_zero = bits == 62 ? !both_signs : IsUnsigned(type);
  return {from_zero ? 0 : UINT64_MAX << (bits - 1), uint64_t{1} << bits};
}

std::pair<Number, Number> EndsOf(const Entry* range, const Names& names, Element type,
                                 bool both_signs) {
  Number low = Number::Whole(both_signs ? -1 : 0);
  Number high = Number::Whole(1);
  if (range != nullptr) {
    const std::vector<Entry> ends = range->Items();
    if (ends.size() != 2) range->Refuse("'range' takes two ends, such as [0, \"N\"].");
    low = names.OfSizes(ends[0]).At();
    high = names.OfSizes(ends[1]).At();
    const bool ordered =
        low.AsReal() < high.AsReal() && std::isfinite(high.AsReal() - low.AsReal());
    if (!ordered || !Holds(type, low, high))
      range->Refuse(Format("'range' must rise, and its ends must fit the type {}.", NameOf(type)));
  }
  return {low, high};
}

struct Distribution {
  Contents values;
  // The bits of a value that lies `share` of the way in from one end. No two reals of different
  // `rank` are equal.
  std::function<uint64_t(bool high, double share, uint32_t rank)> near_end;
};

Distribution OfIntegers(Integers integers, RandomBits noise, Element type) {
  const uint64_t start = integers.start;
  const uint64_t count = integers.count;
  return {std::has_single_bit(count)
              ? Tabulated(type, [=](uint32_t i) { return start + (noise(i) & (count - 1)); })
              : Tabulated(type, [=](uint32_t i) { return start + noise(i) % count; }),
          [=](bool high, double share, uint32_t /*rank*/) {
            const auto inwards = static_cast<uint64_t>(share * static_cast<double>(count));
            return start + (high ? count - 1 - inwards : inwards);
          }};
}

// Odd multiples of a step: never the low end, which is most often a zero that would hide a fault or
// be divided by. A double has one bit more than a float holds, and a few products still add
// exactly.
Distribution OfReals(double low, double high, RandomBits noise, Element type) {
  const int bits = type == Element::kHalf ? 11 : type == Element::kFloat ? 24 : 25;
  const double step = std::ldexp(high - low, -bits);
  const auto value = [=](uint32_t i) {
    return low + step * static_cast<int32_t>(noise.High(i) >> (32 - bits) | 1);
  };
  const auto as_half = [=](uint32_t i) { return BitsOf(Number::Real(value(i)), type); };
  return {type == Element::kDouble ? Tabulate(value)
          : type == Element::kFloat
              ? Tabulate([=](uint32_t i) { return static_cast<float>(value(i)); })
              : Tabulated(type, as_half),
          [=](bool at_high, double share, uint32_t rank) {
            const double steps = 2 * (std::floor(std::ldexp(share, bits - 1)) + rank % 64) + 1;
            return BitsOf(Number::Real(at_high ? high - step * steps : low + step * steps), type);
          }};
}

Distribution DistributionOf(const Entry* range, const Names& names, RandomBits noise, Element type,
                            bool both_signs) {
  if (range == nullptr && !IsReal(type))
    return OfIntegers(AnyIntegers(type, both_signs), noise, type);
  const auto [low, high] = EndsOf(range, names, type, both_signs);
  if (IsReal(type)) return OfReals(low.AsReal(), high.AsReal(), noise, type);
  const auto start = static_cast<uint64_t>(low.whole);
  return OfIntegers({start, static_cast<uint64_t>(high.whole) - start}, noise, type);
}

}  // namespace

// A wrong bound most often loses an array's first or last element, and a minimum or a maximum hides
// that unless the element would have won. So each is the highest in one set, and the lowest in the
// other.
Contents RandomContents(const Entry* range, const Names& names, uint32_t place,
                        const ArraySpec& array, InputSet set) {
  constexpr uint32_t kPastEveryPlace = 1000;
  constexpr uint32_t kFewestVectors = 16;
  const bool second = set != InputSet::kTimed;
  const RandomBits noise{place + (second ? kPastEveryPlace : 0)};
  Distribution distribution =
      DistributionOf(range, names, noise, array.type, set == InputSet::kSecond);
  const uint32_t lanes = array.stored_lanes();
  if (array.count < uint64_t{kFewestVectors} * lanes) return std::move(distribution.values);
  std::vector<std::pair<uint64_t, uint64_t>> ends;
  ends.reserve(size_t{2} * lanes);
  for (uint32_t k = 0; k < 2 * lanes; ++k) {
    const bool is_first = k < lanes;
    const double share = (1 + std::ldexp(static_cast<double>(noise(k)), -64)) /
                         (128 * static_cast<double>(array.count));
    ends.emplace_back(is_first ? k : array.count - uint64_t{2} * lanes + k,
                      distribution.near_end(is_first != second, share, place * lanes + k % lanes));
  }
  return [ends, values = distribution.values, size = BytesOf(array.type)](
             uint32_t first, std::span<std::byte> bytes) {
    values(first, bytes);
    for (const auto& [i, bits] : ends) {
      if (i >= first && (i - first) * size < bytes.size())
        std::memcpy(&bytes[static_cast<size_t>(i - first) * size], &bits, size);
    }
  };
}

}  // namespace malibench::manifest

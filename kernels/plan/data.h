// Test data are functions of the index. Any piece of an array can therefore be made, or checked,
// on its own and in parallel, and the host never holds a second copy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>

#include "base/vectorised.h"
#include "kernels/plan/element.h"

namespace malibench {

// Every byte of an output, and of the guard regions around it, holds this before a checked launch.
inline constexpr uint8_t kPoisonByte = 0xa5;

template <typename T>
inline constexpr T kPoison = static_cast<T>(0x0101010101010101ULL * kPoisonByte);

// A bijection in which every output bit depends on every input bit.
[[gnu::always_inline]] constexpr uint32_t Mix(uint32_t x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bU;
  x = (x ^ (x >> 13)) * 0xc2b2ae35U;
  return x ^ (x >> 16);
}

// The random value at position i. It is never the poison, so an unwritten element always shows, and
// no two 32-bit integers are equal, so a wrong index does too.
template <typename T = uint32_t>
struct Noise {
  uint32_t salt = 0;  // Tells one array from another.

  std::string Key() const { return "noise " + std::to_string(salt); }

  [[gnu::always_inline]] constexpr T operator()(uint32_t i) const {
    // Counting from here, no index below 2^31 comes round to the poison's place.
    const uint32_t place = i + (kPoisonPlace + 1 + (salt * 0x9e3779b9U >> 1));
    if constexpr (std::is_floating_point_v<T>) {
      // Whole numbers this small add exactly in any order, so results can be compared bit for bit.
      return static_cast<T>(static_cast<int32_t>(MixHighBits(place) >> 12) + 1);
    } else if constexpr (sizeof(T) < 4) {
      const auto value = static_cast<T>(Bits(place));
      return value == kPoison<T> ? T{1} : value;
    } else {
      return static_cast<T>(uint64_t{Mix(~Bits(place))} << 32 | Bits(place));
    }
  }

 private:
  // Mix without its first step. In a loop over i, the first product then costs one addition.
  [[gnu::always_inline]] static constexpr uint32_t MixHighBits(uint32_t x) {
    x *= 0x85ebca6bU;
    return (x ^ (x >> 13)) * 0xc2b2ae35U;
  }
  [[gnu::always_inline]] static constexpr uint32_t Bits(uint32_t x) {
    return MixHighBits(x) ^ (MixHighBits(x) >> 16);
  }

  static constexpr uint32_t kPoisonPlace = 0xf4dba96b;
};

// Writes the elements from `first` on into `bytes`. It is called from several threads at once.
using Contents = std::function<void(uint32_t first, std::span<std::byte> bytes)>;

inline uint64_t BitsAt(const Contents& contents, Element type, uint32_t i) {
  uint64_t bits = 0;
  contents(i, std::as_writable_bytes(std::span(&bits, 1)).first(BytesOf(type)));
  return bits;
}

// Writes value(first), value(first + 1)... into `bytes`.
template <typename Function>
void WriteValues(const Function& value, uint32_t first, std::span<std::byte> bytes) {
  Vectorised([value, first, to = bytes.data(), count = bytes.size() / sizeof(value(0))] {
#if defined(__clang__) && defined(__ARM_NEON)
#pragma clang loop interleave_count(4)
#endif
    for (size_t i = 0; i < count; ++i) {
      decltype(value(0)) element{};
#ifdef __clang__
      [[clang::always_inline]]
#endif
      element = value(first + static_cast<uint32_t>(i));
      std::memcpy(to + i * sizeof(element), &element, sizeof(element));
    }
  });
}

// The contents whose element i is value(i). A function that is quicker a run at a time overloads
// it.
template <typename Function>
Contents Tabulate(const Function& value) {
  return [value](uint32_t first, std::span<std::byte> bytes) { WriteValues(value, first, bytes); };
}

}  // namespace malibench

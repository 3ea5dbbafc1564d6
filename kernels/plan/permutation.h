// Index patterns: permutations of 0 ... count - 1, for any count, that can be run backwards.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "kernels/plan/data.h"

namespace malibench {

struct Pattern {
  enum Kind : uint8_t {
    kIdentity,
    kReversed,
    kStride,  // 0, n, 2n ..., then 1, n + 1 ...
    kBlocks,  // Runs of n elements, in random order.
    kRandom,
  };
  Kind kind;
  uint32_t n = 1;

  // "reversed" or "stride-8".
  std::string Name() const;
};

class Permutation {
 public:
  Permutation(Pattern pattern, uint32_t count);

  uint32_t operator()(uint32_t i) const;
  uint32_t Inverse(uint32_t index) const;
  // The same for first, first + 1..., at a fraction of the cost.
  void List(uint32_t first, std::span<uint32_t> places, bool backwards) const;
  bool IsIdentity() const { return pattern_.kind == Pattern::kIdentity; }
  std::string Key() const { return pattern_.Name() + " of " + std::to_string(count_); }

 private:
  uint32_t Scramble(uint32_t block) const;
  uint32_t Unscramble(uint32_t block) const;
  uint32_t Shuffle(uint32_t block) const;
  uint32_t Unshuffle(uint32_t block) const;
  void ListRandom(uint32_t first, std::span<uint32_t> places, bool backwards) const;
  void ListBlocks(uint32_t first, std::span<uint32_t> places, bool backwards) const;

  Pattern pattern_;
  uint32_t count_;
  uint32_t whole_;  // count / n
  uint32_t rest_;   // count % n
  uint32_t mask_;
  uint32_t shift_;
};

// Element i is value(order(i)), as after a gather, or value(order.Inverse(i)), as after a scatter.
template <typename Function>
struct Permuted {
  Function value;
  Permutation order;
  bool backwards = false;

  auto operator()(uint32_t i) const { return value(backwards ? order.Inverse(i) : order(i)); }
};

template <typename Function>
Contents Tabulate(const Permuted<Function>& moved) {
  if (moved.order.IsIdentity()) return Tabulate(moved.value);
  return [moved](uint32_t first, std::span<std::byte> bytes) {
    constexpr size_t kSize = sizeof(moved(0));
    std::array<uint32_t, 1024> places{};
    for (size_t done = 0; done < bytes.size() / kSize; done += places.size()) {
      const size_t count = std::min(places.size(), bytes.size() / kSize - done);
      moved.order.List(first + done, std::span(places).first(count), moved.backwards);
      WriteValues([&places, value = moved.value](size_t i) { return value(places[i]); }, 0,
                  bytes.subspan(done * kSize, count * kSize));
    }
  };
}

Contents Tabulate(const Permutation& order);

}  // namespace malibench

// Index patterns: permutations of 0 ... count - 1, for any count, that can be run backwards.
#pragma once

#include <cstdint>
#include <string>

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
  std::string Key() const { return pattern_.Name() + " of " + std::to_string(count_); }

 private:
  uint32_t Shuffle(uint32_t block) const;
  uint32_t Unshuffle(uint32_t block) const;

  Pattern pattern_;
  uint32_t count_;
  uint32_t whole_;  // count / n
  uint32_t rest_;   // count % n
  uint32_t mask_;
  uint32_t shift_;
};

}  // namespace malibench

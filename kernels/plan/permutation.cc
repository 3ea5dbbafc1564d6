#include "kernels/plan/permutation.h"

#include <bit>
#include <numeric>

namespace malibench {
namespace {

constexpr int kRounds = 3;
constexpr uint32_t kMultiplier = 0x9e3779b1U;
constexpr uint32_t kInverseMultiplier = 0x0e8b2f51U;
constexpr uint32_t kIncrement = 0x7f4a7c15U;
static_assert(kMultiplier * kInverseMultiplier == 1);

}  // namespace

std::string Pattern::Name() const {
  switch (kind) {
    case kIdentity:
      return "identity";
    case kReversed:
      return "reversed";
    case kStride:
      return "stride-" + std::to_string(n);
    case kBlocks:
      return "blocks-" + std::to_string(n);
    case kRandom:
      break;
  }
  return "random";
}

Permutation::Permutation(Pattern pattern, uint32_t count)
    : pattern_(pattern),
      count_(count),
      whole_(count / pattern.n),
      rest_(count % pattern.n),
      mask_(std::bit_ceil(whole_) - 1),
      // At least half the bits, which makes the xor-shift its own inverse.
      shift_(std::max(1, (std::popcount(mask_) + 1) / 2)) {}

// A bijection on the next power of two.
uint32_t Permutation::Scramble(uint32_t block) const {
  for (int round = 0; round < kRounds; ++round) {
    block = (block * kMultiplier + kIncrement) & mask_;
    block ^= block >> shift_;
  }
  return block;
}

uint32_t Permutation::Unscramble(uint32_t block) const {
  for (int round = 0; round < kRounds; ++round) {
    block ^= block >> shift_;
    block = ((block - kIncrement) * kInverseMultiplier) & mask_;
  }
  return block;
}

// Repeating it until the value is in range makes it a bijection on the blocks.
uint32_t Permutation::Shuffle(uint32_t block) const {
  do block = Scramble(block);
  while (block >= whole_);
  return block;
}

uint32_t Permutation::Unshuffle(uint32_t block) const {
  do block = Unscramble(block);
  while (block >= whole_);
  return block;
}

uint32_t Permutation::operator()(uint32_t i) const {
  const uint32_t n = pattern_.n;
  switch (pattern_.kind) {
    case Pattern::kIdentity:
      return i;
    case Pattern::kReversed:
      return count_ - 1 - i;
    case Pattern::kStride: {
      // The first `rest_` sweeps through the array have one more element than the others.
      const uint32_t in_long_sweeps = rest_ * (whole_ + 1);
      if (i < in_long_sweeps) return i % (whole_ + 1) * n + i / (whole_ + 1);
      return (i - in_long_sweeps) % whole_ * n + rest_ + (i - in_long_sweeps) / whole_;
    }
    case Pattern::kBlocks:
      return i / n < whole_ ? Shuffle(i / n) * n + i % n : i;
    case Pattern::kRandom:
      break;
  }
  return Shuffle(i);
}

uint32_t Permutation::Inverse(uint32_t index) const {
  const uint32_t n = pattern_.n;
  switch (pattern_.kind) {
    case Pattern::kStride:
      return index % n * whole_ + std::min(index % n, rest_) + index / n;
    case Pattern::kBlocks:
      return index / n < whole_ ? Unshuffle(index / n) * n + index % n : index;
    case Pattern::kRandom:
      return Unshuffle(index);
    case Pattern::kIdentity:
    case Pattern::kReversed:
      break;
  }
  return (*this)(index);
}

void Permutation::ListRandom(uint32_t first, std::span<uint32_t> places, bool backwards) const {
  const auto bytes = std::as_writable_bytes(places);
  if (backwards) {
    WriteValues([*this](uint32_t i) { return Unscramble(i); }, first, bytes);
  } else {
    WriteValues([*this](uint32_t i) { return Scramble(i); }, first, bytes);
  }
  if (whole_ == mask_ + 1) return;
  for (uint32_t& place : places) {
    if (place >= whole_) place = backwards ? Unshuffle(place) : Shuffle(place);
  }
}

void Permutation::ListBlocks(uint32_t first, std::span<uint32_t> places, bool backwards) const {
  const uint32_t n = pattern_.n;
  for (uint32_t block = first / n, skipped = first % n; !places.empty(); ++block, skipped = 0) {
    const uint32_t moved = block >= whole_ ? block : backwards ? Unshuffle(block) : Shuffle(block);
    const auto run = places.first(std::min<size_t>(places.size(), n - skipped));
    std::iota(run.begin(), run.end(), moved * n + skipped);
    places = places.subspan(run.size());
  }
}

void Permutation::List(uint32_t first, std::span<uint32_t> places, bool backwards) const {
  const uint32_t n = pattern_.n;
  if (pattern_.kind == Pattern::kRandom) {
    ListRandom(first, places, backwards);
    return;
  }
  if (pattern_.kind == Pattern::kBlocks) {
    ListBlocks(first, places, backwards);
    return;
  }
  if (pattern_.kind == Pattern::kStride && backwards) {
    for (size_t i = 0; i < places.size(); ++i)
      places[i] = i < n ? Inverse(first + static_cast<uint32_t>(i)) : places[i - n] + 1;
    return;
  }
  // The others are made of runs in even steps.
  const uint32_t step = pattern_.kind == Pattern::kStride     ? n
                        : pattern_.kind == Pattern::kReversed ? -1U
                                                              : 1;
  while (!places.empty()) {
    const uint32_t at = backwards ? Inverse(first) : (*this)(first);
    size_t run = places.size();
    if (pattern_.kind == Pattern::kStride) run = std::min<size_t>(run, (count_ - 1 - at) / n + 1);
    WriteValues([=](uint32_t i) { return at + i * step; }, 0,
                std::as_writable_bytes(places.first(run)));
    first += static_cast<uint32_t>(run);
    places = places.subspan(run);
  }
}

Contents Tabulate(const Permutation& order) {
  const auto itself = [](uint32_t place) { return place; };
  return Tabulate(Permuted<decltype(itself)>{itself, order});
}

}  // namespace malibench

// Spatter's pattern syntax: UNIFORM, MS1, LAPLACIAN, or a list of indices.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace malibench {

inline constexpr uint64_t kMaxPatternLength = uint64_t{1} << 20;
inline constexpr uint64_t kMaxPatternNumber = uint64_t{1} << 48;

struct SpatterPattern {
  std::vector<uint64_t> indices;
  std::optional<uint64_t> delta;  // If the pattern sets it.
  uint64_t length = 0;            // Of the whole pattern.
  std::string generator;          // In one standard spelling; empty for a list.
  uint64_t discarded = 0;         // Indices that had to be worked out, and were not wanted.
};

// Gives only the first `wanted` indices, and spends little on the rest. Throws InputError.
SpatterPattern ParsePattern(std::string_view text, uint64_t wanted = kMaxPatternLength);

}  // namespace malibench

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
  std::string generator;          // In one standard spelling; empty for a list.
};

// Throws InputError.
SpatterPattern ParsePattern(std::string_view text);

}  // namespace malibench

// Spatter's suites: a JSON array of entries.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench {

// Row i, column j reaches element offsets[j] + delta * i.
struct SparseAccess {
  std::vector<uint64_t> offsets;  // Empty for the dense side of a kernel.
  uint64_t delta = 0;
  std::string label;        // Short, and the same for the same offsets however they were spelt.
  std::string inner_label;  // Of the second pattern of a multi kernel.
  uint64_t folded_at = 0;   // The boundary, if it changed any index.
  uint64_t expanded = 0;    // How many indices were worked out to find these.
};

struct SpatterEntry {
  std::string kernel;
  std::string name;  // The user's own.
  SparseAccess from;
  SparseAccess to;
  uint64_t count = 0;
  uint64_t wrap = 1;

  uint64_t length() const { return from.offsets.empty() ? to.offsets.size() : from.offsets.size(); }
  uint64_t FoldedAt() const { return from.folded_at != 0 ? from.folded_at : to.folded_at; }
  // As Spatter counts them: the sparse side only.
  uint64_t RowBytes() const { return uint64_t{8} * (from.offsets.size() + to.offsets.size()); }
};

// Throws InputError, naming the entry.
std::vector<SpatterEntry> ParseSuite(const Json& suite);

// Says which entries had indices folded by their boundary, if any did. The suite may be null.
std::optional<std::string> DescribeFolding(const Json& suite);

}  // namespace malibench

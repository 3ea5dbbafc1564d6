// Spatter's suites: a JSON array of entries.
#pragma once

#include <cstdint>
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
};

struct SpatterEntry {
  std::string kernel;
  std::string name;  // The user's own.
  SparseAccess from;
  SparseAccess to;
  uint64_t count = 0;
  uint64_t wrap = 1;

  uint64_t length() const { return from.offsets.empty() ? to.offsets.size() : from.offsets.size(); }
  // As Spatter counts them: the sparse side only.
  uint64_t RowBytes() const { return uint64_t{8} * (from.offsets.size() + to.offsets.size()); }
};

// Throws InputError, naming the entry.
std::vector<SpatterEntry> ParseSuite(const Json& suite);

}  // namespace malibench

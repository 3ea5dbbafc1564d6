// The host's reference for a Spatter scatter: who may have written an element, and with what.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/plan/data.h"
#include "kernels/spatter/suite.h"

namespace malibench {

// A source element holds its own position, so that a stored value can be traced to its writer.
constexpr uint64_t SourceElement(uint32_t at) { return uint64_t{at} << 32 | Mix(at + 1); }

class Writers {
 public:
  // The source repeats every `wrap` rows.
  Writers(SparseAccess from, SparseAccess to, uint32_t wrap, uint32_t rows);

  uint64_t Value(uint32_t row, uint32_t column) const {
    return SourceElement(static_cast<uint32_t>(from_.offsets[column] + SourceBase(row))) ^ row;
  }
  uint64_t Target(uint32_t row, uint32_t column) const {
    return to_.offsets[column] + to_.delta * row;
  }

  // Whether any element has more than one writer.
  bool Overlap() const;
  // What one of the element's writers stores, or poison if it has none.
  uint64_t Expected(uint32_t at) const;
  // Whether `value` is what any of them stores.
  bool Accepts(uint32_t at, uint64_t value) const;

 private:
  // An element as delta x quotient + residue. A column reaches `rows` quotients of one residue.
  struct Position {
    uint32_t residue;
    uint32_t quotient;
    uint32_t column;
    auto operator<=>(const Position&) const = default;
  };

  Position PositionOf(uint32_t at, uint32_t column) const;
  uint64_t SourceBase(uint32_t row) const {
    return from_.delta * (row < wrap_ ? row : row % wrap_);
  }
  bool AcceptsTorn(uint32_t at, uint64_t value) const;

  SparseAccess from_;
  SparseAccess to_;
  uint32_t wrap_;
  uint32_t rows_;
  std::vector<Position> columns_;                     // Sorted.
  std::vector<std::pair<uint64_t, uint64_t>> moves_;  // Each column's two offsets, sorted.
};

}  // namespace malibench

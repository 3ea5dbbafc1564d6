#include "kernels/spatter/writers.h"

#include <algorithm>

namespace malibench {

Writers::Writers(SparseAccess from, SparseAccess to, uint32_t wrap, uint32_t rows)
    : from_(std::move(from)), to_(std::move(to)), wrap_(wrap), rows_(rows) {
  for (uint32_t column = 0; column < to_.offsets.size(); ++column) {
    columns_.push_back(PositionOf(static_cast<uint32_t>(to_.offsets[column]), column));
    moves_.emplace_back(from_.offsets[column], to_.offsets[column]);
  }
  std::ranges::sort(columns_);
  std::ranges::sort(moves_);
}

Writers::Position Writers::PositionOf(uint32_t at, uint32_t column) const {
  if (to_.delta == 0 || to_.delta > at) return {at, 0, column};
  const auto delta = static_cast<uint32_t>(to_.delta);
  return {at % delta, at / delta, column};
}

bool Writers::Overlap() const {
  const auto meet = [&](const Position& a, const Position& b) {
    return a.residue == b.residue && b.quotient - a.quotient < rows_;
  };
  return (to_.delta == 0 && rows_ > 1) ||
         std::ranges::adjacent_find(columns_, meet) != columns_.end();
}

uint64_t Writers::Expected(uint32_t at) const {
  const Position position = PositionOf(at, UINT32_MAX);
  const auto after = std::ranges::upper_bound(columns_, position);
  if (after == columns_.begin()) return kPoison<uint64_t>;
  const Position& nearest = after[-1];
  const uint32_t row = position.quotient - nearest.quotient;
  if (nearest.residue != position.residue || row >= rows_) return kPoison<uint64_t>;
  return Value(row, nearest.column);
}

bool Writers::Accepts(uint32_t at, uint64_t value) const {
  const auto source = static_cast<uint32_t>(value >> 32);
  const auto row = static_cast<uint32_t>(value ^ SourceElement(source));
  const std::pair move(source - SourceBase(row), at - to_.delta * row);
  return (row < rows_ && std::ranges::binary_search(moves_, move)) || AcceptsTorn(at, value);
}

// OpenCL does not promise that racing 64-bit stores land whole. Among very many writers almost any
// half would pass, so there a torn value counts as wrong.
bool Writers::AcceptsTorn(uint32_t at, uint64_t value) const {
  constexpr uint64_t kMostWriters = uint64_t{1} << 20;
  if (to_.delta == 0 && uint64_t{rows_} * columns_.size() > kMostWriters) return false;
  const Position position = PositionOf(at, 0);
  bool high = false;
  bool low = false;
  for (const Position& start : columns_) {
    if (start.residue != position.residue || start.quotient > position.quotient) continue;
    const uint32_t first = position.quotient - start.quotient;
    for (uint32_t row = first; row < rows_ && (row == first || to_.delta == 0); ++row) {
      const uint64_t difference = Value(row, start.column) ^ value;
      high = high || difference >> 32 == 0;
      low = low || static_cast<uint32_t>(difference) == 0;
    }
  }
  return high && low;
}

}  // namespace malibench

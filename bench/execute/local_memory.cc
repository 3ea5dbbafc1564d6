#include "bench/execute/local_memory.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

// A driver that chooses the group is taken to choose a usual one.
uint64_t GroupsAlong(const Range& range, uint32_t axis) {
  return DivideUp(range.global[axis], range.local.value_or(Extent{256, 1, 1})[axis]);
}

}  // namespace

double LocalMemoryOf(const Range& range, uint64_t group_bytes, uint64_t copies) {
  if (group_bytes == 0) return 0;
  auto bytes = static_cast<double>(std::bit_ceil(std::max<uint64_t>(group_bytes, 128)) * copies);
  for (uint32_t axis = 0; axis < range.dimensions; ++axis)
    bytes *= static_cast<double>(std::bit_ceil(GroupsAlong(range, axis)));
  return bytes;
}

uint64_t SlicesForLocalMemory(const Range& range, uint64_t group_bytes, uint64_t copies) {
  const double all = LocalMemoryOf(range, group_bytes, copies);
  if (all <= kLocalMemoryBudget) return 1;
  const uint64_t rows = GroupsAlong(range, range.dimensions - 1);
  const double row_bytes = all / static_cast<double>(std::bit_ceil(rows));
  const uint64_t rows_at_once =
      std::bit_floor(static_cast<uint64_t>(kLocalMemoryBudget / row_bytes));
  if (rows_at_once > 0) return DivideUp(rows, rows_at_once);
  throw Unsupported(
      Format("this driver would take over {} of local memory for one row of its groups. A smaller "
             "--size would do",
             FormatBytes(kLocalMemoryBudget)));
}

}  // namespace malibench

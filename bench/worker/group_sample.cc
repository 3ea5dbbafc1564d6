#include "bench/worker/group_sample.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/format.h"

namespace malibench {
namespace {

constexpr const char* kPrelude = R"(#line 1 "malibench"
constant ulong malibench_places[] = {{{places}}};
constant ulong malibench_groups[] = {{{groups}}};
constant ulong malibench_offset[] = {{{offset}}};
size_t malibench_num_groups(uint d) {{ return d < 3 ? malibench_groups[d] : 1; }}
size_t malibench_global_offset(uint d) {{ return d < 3 ? malibench_offset[d] : 0; }}
size_t malibench_global_size(uint d) {{ return malibench_num_groups(d) * get_local_size(d); }}
size_t malibench_group_id(uint d) {{
  const ulong place = malibench_places[get_group_id({last})];
  return d == 0 ? place % {columns} : d == 1 ? place / {columns} % {rows} : d == 2 ? place / {columns} / {rows} : 0;
}}
size_t malibench_global_id(uint d) {{
  return d < 3 ? malibench_group_id(d) * get_local_size(d) + get_local_id(d) + malibench_offset[d] : 0;
}}
size_t malibench_global_linear_id(void) {{
  size_t id = 0;
  for (int d = 2; d >= 0; --d) id = id * malibench_global_size(d) + malibench_global_id(d) - malibench_offset[d];
  return id;
}}
#define get_num_groups malibench_num_groups
#define get_global_offset malibench_global_offset
#define get_global_size malibench_global_size
#define get_group_id malibench_group_id
#define get_global_id malibench_global_id
#define get_global_linear_id malibench_global_linear_id
)";

}  // namespace

Range WithGroup(Range range) {
  if (range.local) return range;
  const uint64_t most = range.dimensions == 1 ? 64 : range.dimensions == 2 ? 8 : 4;
  Extent& group = range.local.emplace();
  for (size_t axis = 0; axis < group.size(); ++axis) {
    group[axis] = most;
    while (range.global[axis] % group[axis] != 0) --group[axis];
  }
  return range;
}

std::vector<uint64_t> GroupsThatMatter(const Extent& groups, uint64_t count) {
  const uint64_t all = Volume(groups);
  count = std::min(count, all);
  std::vector<uint64_t> places;
  std::set<uint64_t> taken;
  const auto take = [&](uint64_t place) {
    if (place < all && places.size() < count && taken.insert(place).second) places.push_back(place);
  };
  take(0);
  take(all - 1);
  const Extent strides = {1, groups[0], groups[0] * groups[1]};
  for (const uint64_t stride : strides) take(stride);
  for (const uint64_t stride : strides) take(all - 1 - stride);
  const auto marks = [](uint64_t side) { return Extent{0, side - 1, side / 2}; };
  for (const size_t used : {2, 3}) {
    for (size_t i = 0; i < used * used * used; ++i)
      take(marks(groups[0])[i % used] + marks(groups[1])[i / used % used] * strides[1] +
           marks(groups[2])[i / used / used] * strides[2]);
  }
  // Such a step comes to every place once, and spreads any number of them evenly.
  auto step = static_cast<uint64_t>(0.618 * static_cast<double>(all));
  while (std::gcd(step, all) != 1) ++step;
  for (uint64_t place = 0; places.size() < count; place = (place + step) % all) take(place);
  return places;
}

// They lie along the last dimension, since Oclgrind tells two groups apart only there.
Range SampleRange(const Range& whole, uint64_t count) {
  Range range{whole.dimensions, whole.local.value(), whole.local};
  range.global[whole.dimensions - 1] *= count;
  return range;
}

std::string SamplePrelude(const Range& whole, const std::vector<uint64_t>& places) {
  const Extent groups = whole.Groups();
  return fmt::format(fmt::runtime(kPrelude), fmt::arg("places", fmt::join(places, ",")),
                     fmt::arg("groups", fmt::join(groups, ",")),
                     fmt::arg("offset", fmt::join(whole.offset, ",")),
                     fmt::arg("last", whole.dimensions - 1), fmt::arg("columns", groups[0]),
                     fmt::arg("rows", groups[1]));
}

}  // namespace malibench

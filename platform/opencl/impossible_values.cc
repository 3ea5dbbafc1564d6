#include "platform/opencl/impossible_values.h"

#include <bit>

#include "base/format.h"
#include "base/units.h"

namespace malibench {

void ReplaceImpossibleValues(DeviceInfo& info) {
  const auto replace = [&]<typename T>(const char* what, T& value, uint64_t least, uint64_t most,
                                       uint64_t instead) {
    if (value >= least && value <= most) return;
    info.warnings.push_back(Format("the driver gives {} as {}, which cannot be, so {} is assumed",
                                   what, value, instead));
    value = static_cast<T>(instead);
  };
  const auto forget = [](auto& value, uint64_t most) {
    if (value > most) value.reset();
  };
  constexpr uint64_t kMostMemory = uint64_t{1} << 46;
  if (info.name.empty()) info.name = "unnamed device";
  // Too many cores only lengthen a launch, where too few would leave the device half idle.
  replace("its number of cores", info.compute_units, 1, 16384, 32);
  // A group that is too large is refused, and then halved.
  replace("its largest group", info.max_group_size, 1, 1 << 20, 256);
  const bool has_allocation =
      info.max_allocation_bytes >= kMiB && info.max_allocation_bytes <= kMostMemory;
  replace("its bytes of memory", info.memory_bytes, kMiB, kMostMemory,
          has_allocation ? info.max_allocation_bytes : kGiB);
  replace("the bytes of its largest buffer", info.max_allocation_bytes, kMiB / 4, kMostMemory,
          info.memory_bytes / 4);
  for (uint64_t& limit : info.max_item_sizes) {
    if (limit == 0) limit = info.max_group_size;
  }
  // These are the least that OpenCL allows.
  if (info.local_bytes < kKiB || info.local_bytes > kGiB)
    info.local_bytes = info.embedded ? kKiB : 32 * kKiB;
  if (info.constant_bytes < kKiB) info.constant_bytes = info.embedded ? kKiB : 64 * kKiB;
  if (!std::has_single_bit(info.alignment_bytes) || info.alignment_bytes > kMiB)
    info.alignment_bytes = 128;
  forget(info.cache_bytes, info.memory_bytes);
  forget(info.line_bytes, 4 * kKiB);
  forget(info.clock_mhz, 20000);
}

}  // namespace malibench

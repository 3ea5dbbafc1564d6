#include "bench/execute/sizing.h"

#include <bit>

#include "base/error.h"
#include "base/format.h"
#include "platform/opencl/memory.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {
namespace {

// Large enough to leave the caches, and no larger: time on a slow device grows with it.
uint64_t DefaultSize(const Profile& profile, uint64_t host_bytes) {
  const DeviceInfo& device = profile.info;
  uint64_t size = std::min(kGiB, device.memory_bytes / 16);
  if (device.type == DeviceType::kCpu) {
    // A CPU driver's idea of its memory can follow what is free.
    const uint64_t past_cache = std::bit_ceil(2 * device.cache_bytes.value_or(0));
    size = std::min(std::clamp(past_cache, 64 * kMiB, 256 * kMiB), host_bytes / 32);
  } else if (device.shares_host_memory) {
    size = std::min(256 * kMiB, std::min(device.memory_bytes, host_bytes) / 32);
  }
  size = std::min(size, profile.behaviour.largest_default_array.value_or(size));
  return std::bit_floor(std::max(size, 4 * kKiB));
}

Params OnGrid(Params params, const Size& size, const GridSize& grid) {
  params.array_bytes = uint64_t{size.cell_bytes} * grid[0] * grid[1];
  params.grid = grid;
  return params;
}

}  // namespace

uint64_t Footprint(const std::vector<Array>& arrays) {
  uint64_t bytes = 0;
  for (const Array& array : arrays) bytes += array->bytes();
  return bytes;
}

Sizing::Sizing(const Profile& profile, uint64_t host_bytes, std::optional<uint64_t> chosen_size,
               std::optional<GridSize> chosen_grid)
    : device_(profile.info),
      // A 32-bit process has room to map only so much.
      host_budget_(
          std::min<uint64_t>(host_bytes / 2, sizeof(void*) == 4 ? 1536 * kMiB : UINT64_MAX)),
      maps_buffers_(profile.behaviour.zero_copy && profile.behaviour.maps),
      default_size_(DefaultSize(profile, host_bytes)),
      chosen_size_(chosen_size),
      chosen_grid_(chosen_grid) {}

uint64_t Sizing::StagingFor(const std::vector<Array>& arrays) const {
  const auto is_staged = [&](const Array& array) {
    return array->storage == Storage::kImage ||
           (array->storage == Storage::kBuffer && !maps_buffers_);
  };
  return std::ranges::any_of(arrays, is_staged) ? StagingBytes(device_) : 0;
}

uint64_t Sizing::HostBytes(const std::vector<Array>& arrays) const {
  uint64_t bytes = StagingFor(arrays);
  for (const Array& array : arrays) {
    if (!IsOnDevice(array->storage) || device_.shares_host_memory) bytes += array->bytes();
    // The driver may keep a second copy.
    if (array->storage == Storage::kUseHostPtr && device_.shares_host_memory)
      bytes += array->bytes();
  }
  return bytes;
}

bool Sizing::Fits(const std::vector<Array>& arrays) const {
  const auto allocatable = [&](const Array& array) {
    return array->count <= kMaxElements &&
           array->bytes() + 2 * GuardBytes(device_) <= device_.max_allocation_bytes;
  };
  return std::ranges::all_of(arrays, allocatable) &&
         Footprint(arrays) + StagingFor(arrays) <= device_.memory_bytes / 10 * 8 &&
         HostBytes(arrays) <= host_budget_;
}

bool Sizing::FitsEasily(const std::vector<Array>& arrays) const {
  return Footprint(arrays) <= device_.memory_bytes / 3 && HostBytes(arrays) <= host_budget_ / 8 * 3;
}

// Two cases may take all that one may, so that a question can be answered. More must be modest.
bool Sizing::HasRoomFor(const std::vector<Array>& arrays, size_t plans, uint64_t held) const {
  const uint64_t needed = HostBytes(arrays);
  const uint64_t available = AvailableHostMemoryBytes().value_or(UINT64_MAX / 2) + held;
  if (plans > 2) return FitsEasily(arrays) && needed <= available / 2;
  if (plans == 2) return Fits(arrays) && needed <= available / 4 * 3;
  if (needed <= available) return true;
  throw std::runtime_error(
      Format("it needs {} of memory, and {} is available. Close other programs, or lower --size",
             FormatBytes(needed), FormatBytes(available)));
}

Params Sizing::ParamsFor(const Case& bench_case) const {
  if (const auto lack = bench_case.LackOf(device_)) throw Unsupported(*lack);
  Params params{.work = bench_case.fit ? bench_case.fit->least * bench_case.fit->Grain(device_) : 0,
                .device = &device_};
  if (bench_case.size) {
    const uint64_t limit = chosen_size_.value_or(default_size_);
    if (bench_case.size->exact && bench_case.size->bytes > limit) {
      throw Unsupported(
          Format("larger than this run's arrays of {}; --size raises that", FormatBytes(limit)));
    }
    params.array_bytes =
        chosen_size_ && !bench_case.size->exact ? limit : std::min(bench_case.size->bytes, limit);
    if (chosen_grid_ && !bench_case.size->exact)
      params = OnGrid(params, *bench_case.size, *chosen_grid_);
  }
  if (const auto lack = bench_case.plan(params).LackOf(device_)) throw Unsupported(*lack);
  const bool free_size = bench_case.size && !bench_case.size->exact && !chosen_size_;
  const bool fits_memory = bench_case.fit && !bench_case.fit->per_step;
  uint64_t& amount = fits_memory ? params.work : params.array_bytes;
  for (; !Fits(bench_case.plan(params).Arrays()); amount /= 2) {
    if (amount <= 1 || !(fits_memory || free_size))
      throw Unsupported("it does not fit the device's memory");
  }
  return params;
}

void Sizing::CheckChosenSize(const Cases& cases, std::optional<uint64_t> available) const {
  if (!chosen_size_) return;
  uint64_t largest = *chosen_size_;
  std::string tightest;
  for (const Case& bench_case : cases) {
    if (!bench_case.size || bench_case.size->exact || bench_case.LackOf(device_)) continue;
    const auto fits_with = [&](Params params) {
      params.device = &device_;
      auto arrays = bench_case.plan(params).Arrays();
      // A case whose scratch alone is too much is unsupported, and the others may still run.
      std::erase_if(arrays, [](const Array& array) { return array->scratch; });
      return params.array_bytes <= 4 * kMaxElements && Fits(arrays) &&
             HostBytes(arrays) <= available.value_or(UINT64_MAX);
    };
    if (chosen_grid_) {
      if (fits_with(OnGrid({.trial = true}, *bench_case.size, *chosen_grid_))) continue;
      throw InputError(
          Format("a grid of {}x{} does not fit in memory for {} on {}. Choose a smaller --size.",
                 (*chosen_grid_)[0], (*chosen_grid_)[1], bench_case.name(), device_.Title()));
    }
    const auto fits = [&](uint64_t size) {
      return fits_with({.array_bytes = size, .trial = true});
    };
    if (fits(largest)) continue;
    // In whole MiB, so that the answer can be typed.
    uint64_t low = 0;
    for (uint64_t high = DivideUp(largest, kMiB); high - low > 1;) {
      const uint64_t middle = (low + high) / 2;
      (fits(middle * kMiB) ? low : high) = middle;
    }
    largest = low * kMiB;
    tightest = bench_case.name();
  }
  if (tightest.empty()) return;
  throw InputError(Format(
      "arrays of {} do not fit in memory for {} on {}. The largest that would is --size {}MiB.",
      FormatBytes(*chosen_size_), tightest, device_.Title(), largest / kMiB));
}

}  // namespace malibench

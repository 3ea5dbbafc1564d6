#include "kernels/remedy/binned.h"

#include <algorithm>
#include <bit>

#include "kernels/built_in.h"

namespace malibench::remedy {
namespace {

constexpr uint32_t kPairBytes = 8;

uint32_t BitsFor(uint64_t count) { return static_cast<uint32_t>(std::bit_width(count - 1)); }
uint32_t BitsWithin(uint64_t room) { return BitsFor(std::bit_floor(std::max<uint64_t>(room, 1))); }

uint64_t TableBytes(const Binning::Level& level) { return uint64_t{4} * (2 * level.bins + 1); }

uint32_t GroupsFor(const Binning& binning, uint32_t count, uint32_t tile_length) {
  return static_cast<uint32_t>(
      std::min<uint64_t>(binning.most_groups, DivideUp(count, tile_length)));
}

RangeOf InGroups(std::function<uint32_t(const Configuration&)> groups) {
  return [groups = std::move(groups)](const Configuration& shape) {
    return WorkItems(groups(shape) * static_cast<uint64_t>(shape.Integer(kGroup, 1)))(shape);
  };
}

Scalar ByShape(std::function<uint32_t(const Configuration&)> value) {
  return {Element::kUint, [value = std::move(value)](const Configuration& shape) {
            return Scalar(value(shape)).bytes(shape);
          }};
}

// Adds the steps that sort `sources` into one level's bins, and returns the sorted pairs.
Array AddLevel(std::vector<Step>& steps, const Binning& binning, size_t depth, uint32_t count,
               std::vector<Argument> sources) {
  const Binning::Level level = binning.levels[depth];
  const uint64_t span = uint64_t{level.bins} << level.shift;
  const auto tile =
      [limit = std::min<uint64_t>(binning.longest_tile, span)](const Configuration& shape) {
        return static_cast<uint32_t>(
            std::min<uint64_t>(limit, shape.Integer(kItems, 1) * shape.Integer(kGroup, 1)));
      };
  const auto groups = [=](const Configuration& shape) {
    return GroupsFor(binning, count, tile(shape));
  };
  const auto counters = static_cast<uint32_t>(DivideUp(count, span) * level.bins);
  const Array filled = Scratch<uint32_t>("filled", counters);
  Array binned = Scratch<uint64_t>("binned", count);
  sources.insert(
      sources.end(),
      {Write(binned), Write(filled), count, level.shift, level.bins, ByShape(tile), ByShape(groups),
       LocalMemory{[=](const Configuration& shape) { return uint64_t{kPairBytes} * tile(shape); }},
       LocalMemory{[=](const Configuration&) { return TableBytes(level); }}});
  steps.emplace_back(
      Kernel{BuiltIn("binned.cl"), "empty_bins", WorkItems(counters), {Write(filled), counters}});
  steps.emplace_back(Kernel{BuiltIn("binned.cl"), depth == 0 ? "bin_elements" : "bin_pairs",
                            InGroups(groups), std::move(sources)});
  return binned;
}

}  // namespace

Binning::Binning(const DeviceInfo& device, uint32_t count, uint32_t level_count) {
  constexpr uint64_t kUsualLocalBytes = 32 * kKiB;
  constexpr uint64_t kMostLocalBytes = 64 * kKiB;  // More would leave a core too few groups.
  constexpr uint32_t kRunBits = 4;      // A tile should give each bin a cache line or two of pairs.
  constexpr uint32_t kLeastBits = 2;    // Even a small array has four bins at each level.
  constexpr uint32_t kCacheShare = 16;  // Several slices are open at once, and pairs pass through.
  const uint64_t local_bytes =
      device.local_bytes == 0 ? kUsualLocalBytes : std::min(device.local_bytes, kMostLocalBytes);
  const uint64_t room = local_bytes / 3 * 2;  // The rest is for the bins' tables, and the driver.
  longest_tile = 1U << BitsWithin(room / kPairBytes);
  // Many short groups balance better, but where memory is shared each may get its own piece of it.
  most_groups = (device.shares_host_memory ? 32 : 256) * std::max(1U, device.compute_units);

  const uint32_t bits = BitsFor(count);
  if (level_count == 1) {
    const uint32_t cached = BitsWithin(device.cache_bytes.value_or(0) / kCacheShare / 4);
    const uint32_t most = std::max(BitsFor(longest_tile), kRunBits + kLeastBits) - kRunBits;
    const uint32_t own =
        std::min(bits, std::clamp(bits - std::min(bits, cached), kLeastBits, most));
    levels = {{bits - own, 1U << own}};
  } else {
    const uint32_t shift = std::min(BitsWithin(room / 4), bits - std::min(bits, 2 * kLeastBits));
    const uint32_t second = (bits - shift) / 2;
    levels = {{shift + second, 1U << (bits - shift - second)}, {shift, 1U << second}};
  }
  while (longest_tile > 1 &&
         uint64_t{kPairBytes} * longest_tile + TableBytes(levels[0]) > local_bytes)
    longest_tile /= 2;
}

std::vector<Step> BinnedSteps(const Binning& binning, const Array& in, const Array& index,
                              const Array& out) {
  const auto count = static_cast<uint32_t>(in->count);
  std::vector<Step> steps;
  const Array coarse = AddLevel(steps, binning, 0, count, {Read(in), Read(index)});
  if (binning.levels.size() == 1) {
    steps.emplace_back(Kernel{BuiltIn("binned.cl"),
                              "scatter_pairs",
                              WorkItems(count),
                              {Read(coarse), Write(out), count}});
    return steps;
  }
  const Array fine = AddLevel(steps, binning, 1, count, {Read(coarse)});
  const uint32_t bin_length = 1U << binning.levels[1].shift;
  const uint32_t groups = GroupsFor(binning, count, bin_length);
  steps.emplace_back(
      Kernel{BuiltIn("binned.cl"),
             "place_bins",
             InGroups([=](const Configuration&) { return groups; }),
             {Read(fine), Write(out), count, bin_length, groups,
              LocalMemory{[=](const Configuration&) { return uint64_t{4} * bin_length; }}}});
  return steps;
}

Space BinnedShapes() {
  Space space = Shapes({.items = {1, 4, 8, 16}, .groups = {128, 256}});
  // Long tiles make long runs, and only one item fits a Midgard's registers.
  space.seeds = {Shape(1, 8, 256), Shape(1, 16, 256), Shape(1, 1, 256)};
  return space;
}

}  // namespace malibench::remedy

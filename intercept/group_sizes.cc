#include "intercept/group_sizes.h"

#include "base/json.h"

namespace malibench::intercept {

GroupSizes* GroupSizes::Get() {
  static GroupSizes* const kSizes = []() -> GroupSizes* {
    const char* file = std::getenv(kGroupsVariable);
    if (file == nullptr) return nullptr;
    auto sizes = std::make_unique<GroupSizes>();
    try {
      sizes->table_ = ReadJsonFile(file).get<GroupTable>();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "malibench: no group size is changed, since %s\n", error.what());
      return nullptr;
    }
    for (const GroupSize& size : sizes->table_.sizes) {
      if (sizes->places_.size() == GroupCounts::kMostSizes) break;
      RangeRecord asked = size.range;
      asked.dimensions = std::min(asked.dimensions, 3U);
      asked.local = {};
      sizes->places_.emplace(LaunchKey(KernelKey(size.program, size.kernel), 0, asked),
                             sizes->device_keys_.size());
      sizes->device_keys_.push_back(size.device.Key());
    }
    if (const char* counts = std::getenv(kGroupCountsVariable))
      sizes->counts_ = static_cast<GroupCounts*>(MapShared(counts, sizeof(GroupCounts)));
    if (sizes->counts_ == nullptr) sizes->counts_ = new GroupCounts;
    return sizes.release();
  }();
  return kSizes;
}

bool GroupSizes::TryLaunch(const Kernel& kernel, const Queue& queue, const RangeRecord& range,
                           const std::function<cl_int(const size_t* local)>& launch) {
  Add(counts_->launches);
  if (kernel.program->hash.empty()) Add(counts_->without_source);
  if (!range.DriverChoosesGroup()) return false;
  const auto [first, end] = places_.equal_range(LaunchKey(kernel.key, 0, range));
  for (auto found = first; found != end; ++found) {
    GroupCounts::Row& counts = counts_->rows.at(found->second);
    if (device_keys_[found->second] != queue.device_key) {
      Add(counts.elsewhere);
      continue;
    }
    std::array<size_t, 3> local{};
    std::ranges::copy(table_.sizes[found->second].range.local, local.begin());
    const bool is_taken = launch(local.data()) == CL_SUCCESS;
    Add(is_taken ? counts.changed : counts.refused);
    return is_taken;
  }
  return false;
}

}  // namespace malibench::intercept

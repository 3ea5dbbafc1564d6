#include "intercept/host_data.h"

#include <map>
#include <set>

#include "intercept/recorder.h"

namespace malibench::intercept {
namespace {

struct HostData {
  uint64_t created = 0;
  std::map<cl_mem, uint64_t> unwritten;  // With how many were created before each.
  // By launch key: how many had been created by then, and the arrays that it had.
  std::map<uint64_t, std::pair<uint64_t, std::vector<ArrayPlace>>> first_launches;
  std::set<uint64_t> warmed_up;

  static HostData& Get() {
    static auto* const kData = new HostData;
    return *kData;
  }
};

}  // namespace

void NoteCreated(cl_mem memory) {
  const std::scoped_lock lock(TablesMutex());
  HostData& data = HostData::Get();
  data.unwritten[memory] = data.created++;
}

uint64_t HostDataKey(uint64_t launch_key, const Snapshot& snapshot,
                     const std::vector<ArrayPlace>& places) {
  HostData& data = HostData::Get();
  const auto& [created_before, first_places] =
      data.first_launches.try_emplace(launch_key, data.created, places).first->second;
  uint64_t key = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    const ArrayPlace& place = places[i];
    if (snapshot.arrays[i].writable) data.unwritten.erase(place.memory);
    const auto found = data.unwritten.find(place.memory);
    const bool is_as_at_first = i < first_places.size() && first_places[i].memory == place.memory &&
                                first_places[i].offset == place.offset;
    if (!is_as_at_first && found != data.unwritten.end() && found->second < created_before)
      key = Mixed(Mixed(key, found->second + 1), place.offset);
  }
  return key;
}

void PassOverWarmUp(uint64_t launch_key) {
  const std::scoped_lock lock(TablesMutex());
  HostData& data = HostData::Get();
  if (data.warmed_up.insert(launch_key).second) data.first_launches.erase(launch_key);
}

}  // namespace malibench::intercept

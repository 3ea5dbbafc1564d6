// What is known of the program's queues, programs and kernels.
#pragma once

#include <memory>
#include <unordered_map>

#include "intercept/driver.h"
#include "intercept/recorder.h"

namespace malibench::intercept {

struct Queue {
  const Driver* driver = nullptr;
  cl_device_id device = nullptr;
  uint64_t device_key = 0;
};

struct Program {
  BuildRecord::Origin origin = BuildRecord::kOther;
  std::string source;
  // The rest is known once it has been built from that source.
  std::string hash;
  std::string options;
  std::vector<SourceFile> files;
};

struct Kernel {
  struct Argument {
    uint64_t bytes = 0;  // 0 until it is set.
    std::vector<uint8_t> value;
  };

  std::string name;
  std::shared_ptr<const Program> program;
  uint64_t key = 0;
  // Only for a capture. OpenCL lets just one thread set them at a time.
  std::vector<Argument> arguments;
  bool uses_shared_virtual_memory = false;
};

// A driver gives a released handle to the next object, so each entry goes with its last reference.
template <typename Handle, typename Entry>
class Objects {
 public:
  static Objects& All() {
    static auto* const kAll = new Objects;
    return *kAll;
  }

  std::shared_ptr<Entry> Find(Handle handle) const {
    const std::scoped_lock lock(TablesMutex());
    const auto found = entries_.find(handle);
    return found == entries_.end() ? nullptr : found->second.first;
  }

  std::shared_ptr<Entry> Set(Handle handle, Entry entry) {
    const auto shared = std::make_shared<Entry>(std::move(entry));
    const std::scoped_lock lock(TablesMutex());
    entries_[handle] = {shared, 1};
    return shared;
  }

  void AddReferences(Handle handle, int count) {
    const std::scoped_lock lock(TablesMutex());
    const auto found = entries_.find(handle);
    if (found == entries_.end()) return;
    found->second.second += count;
    if (found->second.second == 0) entries_.erase(found);
  }

  // With the mutex held, so `visit` must not call the driver.
  void ForEach(const auto& visit) const {
    const std::scoped_lock lock(TablesMutex());
    for (const auto& [handle, entry] : entries_) visit(handle, *entry.first);
  }

 private:
  std::unordered_map<Handle, std::pair<std::shared_ptr<Entry>, int64_t>> entries_;
};

using Queues = Objects<cl_command_queue, Queue>;
using Kernels = Objects<cl_kernel, Kernel>;
// Its kernels outlive a program, so its entry stays until its handle is given to another.
using Programs = Objects<cl_program, Program>;

// Each asks the driver about one that is new.
std::shared_ptr<Queue> QueueOf(const Driver& driver, cl_command_queue queue);
std::shared_ptr<Kernel> KernelOf(const Driver& driver, cl_kernel kernel);

inline std::atomic<int64_t> unset_user_events;

}  // namespace malibench::intercept

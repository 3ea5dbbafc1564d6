// One launch of a user's case under Oclgrind. Its buffers have their exact sizes and no guards,
// which would lie inside the allocation and hide a stray access.
#pragma once

#include <memory>
#include <vector>

#include "bench/protocol/messages.h"
#include "kernels/plan/case.h"
#include "platform/opencl/batch.h"

namespace malibench {

// The writable arrays of that launch, one after another, as the launches before it leave them.
std::string ArraysBefore(Device& device, const Case& bench_case, const LaunchAddress& address);

class SampledLaunch {
 public:
  // Throws std::runtime_error if the device cannot build the kernel or hold its arrays.
  SampledLaunch(Device& device, const Case& bench_case, const PrepareSampleRequest& request);

  const SampleLayout& layout() const { return layout_; }
  void Run(const RunSampleRequest& request);

 private:
  struct Buffer {
    Array array;
    View part;          // Of the array. A view has a buffer of its own unless another overlaps it.
    std::string start;  // Empty if nothing has set it.
    std::unique_ptr<Memory> memory;
  };

  View PartFor(const ArrayUse& use) const;
  cl_mem HandleFor(const ArrayUse& use, const PrepareSampleRequest& request);
  std::string StartOf(const Buffer& buffer, const std::string& arrays_file) const;
  void FindAddresses();
  const BuiltKernel& Build(const std::vector<uint64_t>& places);

  Device& device_;
  Plan plan_;
  PlannedLaunch launch_;
  Configuration config_;
  Range range_;
  std::vector<Buffer> buffers_;
  std::vector<KernelArgument> arguments_;
  SampleLayout layout_;
};

}  // namespace malibench

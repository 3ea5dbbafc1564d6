// LaunchPolicy::kExact. Every launch of a pass is worked out beforehand, so that a timed pass does
// no more than a program's loop would.
#pragma once

#include "base/error.h"
#include "bench/verify/arrays.h"
#include "platform/opencl/batch.h"

namespace malibench {

// The driver refused a launch that is within all the limits that it gives.
struct OutOfResources : Unsupported {
  using Unsupported::Unsupported;
};

struct BoundLaunch {
  const Kernel* kernel = nullptr;
  uint64_t step = 0;
  const BuiltKernel* built = nullptr;
  std::vector<KernelArgument> arguments;
  Range range;
};

struct BoundPass {
  Configuration config;
  std::shared_ptr<const Layout> layout;
  std::vector<BoundLaunch> launches;  // Never empty.
};

class ExactLauncher {
 public:
  enum Events : uint8_t { kOnEach, kOnFirstAndLast };

  // It adds to `warnings`.
  ExactLauncher(Device& device, const Plan& plan, std::string options, DeviceArrays& arrays,
                std::vector<std::string>& warnings)
      : device_(device),
        plan_(plan),
        options_(std::move(options)),
        arrays_(arrays),
        warnings_(warnings) {}

  // Each builds what it needs, and throws Unsupported for what the device cannot do.
  BoundPass Bind(const Configuration& config);
  BoundPass BindReference();
  void Enqueue(Batch& batch, std::span<const BoundLaunch> launches, Events events) const;

 private:
  BoundPass Bind(const std::vector<Step>& steps, const CountOf& repeats,
                 const Configuration& config);
  void RequireRoom(const BoundLaunch& launch, const Configuration& config);
  std::string Within(const Kernel& kernel) const;

  Device& device_;
  const Plan& plan_;
  std::string options_;
  DeviceArrays& arrays_;
  std::vector<std::string>& warnings_;
};

}  // namespace malibench

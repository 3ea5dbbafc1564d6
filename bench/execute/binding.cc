#include "bench/execute/binding.h"

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"

namespace malibench {

const BuiltKernel& BuildKernel(Device& device, const Kernel& kernel, const Configuration& config,
                               const std::string& more_options) {
  try {
    return device.Build(*kernel.program.source, kernel.program.options(config) + more_options,
                        kernel.name);
  } catch (const BuildError& error) {
    if (const auto lack = kernel.program.LackShownBy(error.what(), device.profile().info))
      throw Unsupported(*lack);
    throw;
  }
}

std::vector<KernelArgument> ArgumentsOf(const Kernel& kernel, const Configuration& config,
                                        const std::map<Array, std::shared_ptr<Memory>>& memory) {
  return ArgumentsOf(kernel, config, [&](const ArrayUse& use) {
    Memory& whole = *memory.at(use.array);
    return use.view ? whole.ViewOf(*use.view) : whole.handle();
  });
}

std::vector<KernelArgument> ArgumentsOf(const Kernel& kernel, const Configuration& config,
                                        const std::function<cl_mem(const ArrayUse&)>& handle_for) {
  return Mapped(kernel.arguments, [&](const Argument& argument) -> KernelArgument {
    if (const auto* use = std::get_if<ArrayUse>(&argument)) return handle_for(*use);
    if (const auto* scalar = std::get_if<Scalar>(&argument)) return scalar->bytes(config);
    if (const auto* sampler = std::get_if<ImageSampler>(&argument)) return *sampler;
    if (const auto* local = std::get_if<LocalMemory>(&argument)) return local->bytes(config);
    return cl_mem{nullptr};
  });
}

uint64_t LocalBytesOf(const DeviceInfo& device, const Kernel& kernel, const BuiltKernel& built,
                      const Configuration& config) {
  uint64_t bytes = built.local_bytes;
  for (const Argument& argument : kernel.arguments) {
    if (const auto* local = std::get_if<LocalMemory>(&argument)) bytes += local->bytes(config);
  }
  if (bytes <= device.local_bytes) return bytes;
  throw Unsupported(Format("it needs {} of local memory, and the device has {}", FormatBytes(bytes),
                           FormatBytes(device.local_bytes)));
}

}  // namespace malibench

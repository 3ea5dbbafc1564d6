// Listing a machine's devices, and choosing among them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/transport/machine.h"
#include "model/device/discovery.h"

namespace malibench {

// The devices that a command is for.
struct Targets {
  std::vector<std::string> boards;    // None means this machine.
  std::optional<std::string> device;  // As ChooseDevices takes it, with "all" in lower case.
};

Discovery DiscoverOn(Machine& machine, const Settings& settings,
                     const std::string& only_library = "");

// `wanted` is an index, part of a name, "gpu", "cpu", "all", or empty for the default. Throws
// InputError, or NoDeviceError with all that was tried.
std::vector<FoundDevice> ChooseDevices(const Discovery& discovery, const std::string& wanted);

// Shows what each machine offers. One that has no usable device is an error.
using ShowDevices = std::function<void(const Discovery&, const std::string& board)>;
ExitCode ListDevices(const std::vector<std::string>& boards, const Settings& settings,
                     const ShowDevices& show);

}  // namespace malibench

// Telling a source that needs more than the device has from one that has a mistake.
#pragma once

#include <optional>
#include <string>

#include "model/device/device_info.h"

namespace malibench {

// Why the device cannot run it, if the log's first error is for lack of an extension.
std::optional<std::string> MissingExtension(const std::string& log, const DeviceInfo& device);

}  // namespace malibench

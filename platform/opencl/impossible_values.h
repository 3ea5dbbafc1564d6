#pragma once

#include "model/device/device_info.h"

namespace malibench {

// Replaces each answer that no device could truly give. Where the replacement could sway a
// measurement, it says so in `warnings`.
void ReplaceImpossibleValues(DeviceInfo& info);

}  // namespace malibench

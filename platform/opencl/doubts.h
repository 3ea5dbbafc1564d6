#pragma once

#include "model/device_info.h"

namespace malibench {

// Replaces each answer that no device could truly give. Where the replacement could sway a
// measurement, it says so in `doubts`.
void DoubtTheImpossible(DeviceInfo& info);

}  // namespace malibench

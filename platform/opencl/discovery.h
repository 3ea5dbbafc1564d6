// Finding devices. Drivers are loaded only in short-lived child processes, so one that crashes or
// hangs costs its own platform and no more, and the caller may still fork afterwards.
#pragma once

#include "model/device/discovery.h"

namespace malibench {

// `timeout` bounds each silence of a driver, in seconds. With `only_library`, it tries no other.
Discovery Discover(const QuirkOverrides& overrides, double timeout,
                   const std::string& only_library = "");

void AddAdvice(Discovery& discovery);

// Sets the loader's environment for this address. Call it before loading the library.
void PrepareLoader(const DeviceAddress& address);

}  // namespace malibench

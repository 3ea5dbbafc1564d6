// The devices that a machine offers, and why others could not be reached.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "model/device/device_info.h"

namespace malibench {

// Enough for another process to open the same device.
struct DeviceAddress {
  std::string library;
  std::string icd_file;  // If the loader must see this driver alone.
  uint32_t platform = 0;
  uint32_t device = 0;
};
MALIBENCH_JSON(DeviceAddress);

struct FoundDevice {
  DeviceAddress address;
  DeviceInfo device;
  DriverInfo driver;
  std::vector<ActiveQuirk> quirks;
  std::string unusable;  // The reason, if it is.
  Json properties;
};
MALIBENCH_JSON(FoundDevice);

struct Discovery {
  std::vector<FoundDevice> devices;
  std::vector<std::string> problems;  // Each library, platform or device that gave nothing.
  std::vector<std::string> absent;    // Libraries that were tried and are not there.
  std::vector<std::string> advice;    // Likely cures, if there is no usable GPU.
};
MALIBENCH_JSON(Discovery);

}  // namespace malibench

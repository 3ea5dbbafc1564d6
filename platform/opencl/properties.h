// Asking a driver about its platforms and devices.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/device/device_info.h"
#include "platform/opencl/api.h"

namespace malibench {

struct DeviceQuery {
  const OpenCl* api = nullptr;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;

  // Nothing, empty or 0 if the driver refuses.
  std::optional<std::string> Bytes(cl_device_info property) const;
  std::string Text(cl_device_info property) const {
    return QueriedText(Bytes(property).value_or(""));
  }
  std::optional<uint64_t> Answer(cl_device_info property) const {
    return CL_NUMBER(*api, clGetDeviceInfo, device, property);
  }
  uint64_t Number(cl_device_info property) const { return Answer(property).value_or(0); }

  DeviceInfo Info() const;
  DriverInfo Driver() const;
  std::string WhyUnusable() const;  // Empty if it is usable.
  Json AllProperties() const;       // Under their OpenCL names, untouched by quirks.
};

// Empty if the driver refuses.
std::string PlatformText(const OpenCl& api, cl_platform_id platform, cl_platform_info property);

std::vector<cl_platform_id> Platforms(const OpenCl& api);
std::vector<DeviceQuery> Devices(const OpenCl& api, cl_platform_id platform);

}  // namespace malibench

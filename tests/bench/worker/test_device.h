#pragma once

#include <cstdlib>

#include "platform/opencl/device.h"
#include "tests/support/support.h"

namespace malibench {

// PoCL, unless OCL_ICD_VENDORS names another driver.
inline Device& TestDevice() {
  setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd", 0);
  const char* cache = std::getenv("MALIBENCH_CACHE");
  setenv("POCL_CACHE_DIR",
         ((cache != nullptr ? cache : testing::TempDir()) + "/scratch/pocl").c_str(), 0);
  static auto* const kDevice = new Device({"libOpenCL.so.1"}, {});
  return *kDevice;
}

}  // namespace malibench

// What a device and its driver say about themselves, and which quirks that switches on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/json_fwd.h"

namespace malibench {

enum class DeviceType : uint8_t { kOther, kGpu, kCpu };
MALIBENCH_ENUM_NAMES(DeviceType, "other", "gpu", "cpu");

struct DeviceInfo {
  std::string name;
  std::string vendor;
  DeviceType type = DeviceType::kOther;
  uint32_t compute_units = 0;
  uint32_t reported_compute_units = 0;  // Before any quirk corrects them.
  uint32_t ordinal = 0;  // Among the machine's devices of this name; the XU4 has two.
  uint64_t memory_bytes = 0;
  uint64_t max_allocation_bytes = 0;
  bool shares_host_memory = false;
  uint64_t max_group_size = 0;
  std::vector<uint64_t> max_item_sizes;
  uint64_t max_image_width = 0;  // 0 without images.
  uint64_t max_image_height = 0;
  uint32_t alignment_bytes = 0;
  uint64_t timer_resolution_ns = 0;
  // Unknown where a quirk distrusts the driver's answer.
  std::optional<uint32_t> clock_mhz;
  std::optional<uint64_t> cache_bytes;
  // Work-items that run in lock-step, where the vendor documents it.
  std::optional<uint32_t> lock_step_width;
  std::vector<std::string> extensions;
  uint64_t local_bytes = 0;
  uint64_t constant_bytes = 0;  // The largest constant buffer.
  std::optional<uint32_t> line_bytes;
  bool embedded = false;  // It has the embedded profile, which promises less.
  // For each core and clock, by type, where the vendor documents them.
  std::map<std::string, double> multiply_adds_per_clock;
  std::vector<std::string> warnings;  // About answers that were replaced.

  bool Has(const std::string& extension) const {
    return std::ranges::find(extensions, extension) != extensions.end();
  }

  // "Mali-T628 #2 (2 cores)": devices of one name stay distinct.
  std::string Title() const {
    return name + (ordinal > 0 ? " #" + std::to_string(ordinal + 1) : "") + " (" +
           std::to_string(compute_units) + (compute_units == 1 ? " core)" : " cores)");
  }
};
MALIBENCH_JSON(DeviceInfo);

struct DriverInfo {
  std::string platform;
  std::string version;
  std::string opencl_version;  // Arm names its release here, not in `version`.

  bool operator==(const DriverInfo&) const = default;
  std::string Title() const { return platform + " " + version + ", " + opencl_version; }
};
MALIBENCH_JSON(DriverInfo);

struct ActiveQuirk {
  std::string name;
  std::string reason;
  std::string evidence;
  std::string effect;
  bool forced = false;  // By --quirk, where it would not have applied.

  bool operator==(const ActiveQuirk&) const = default;
};
MALIBENCH_JSON(ActiveQuirk);

// From --quirk NAME=on|off.
using QuirkOverrides = std::map<std::string, bool>;

}  // namespace malibench

// What a run shows of the device itself, and where a user's kernel stands on it. Whatever the
// measurements leave unclear is absent.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench {

struct CacheLevel {
  uint64_t bytes = 0;  // The largest footprint that it was seen to serve.
  double latency_ns = 0;
  bool far_half = false;  // It looks like the slower half of the level before, and no cache itself.
};

// The best rate of arithmetic on one type.
struct Peak {
  std::string type;
  std::optional<double> operations_per_second;
  std::optional<uint64_t> width;  // The narrowest vector that comes near it.
  std::optional<double> share;    // Of the theoretical peak.
  bool rough = false;             // The case that gave it has a warning.
};

// A user's kernel on the roofline.
struct Placement {
  enum Bound : uint8_t {
    kUnclear,
    kMemory,
    kArithmetic,
    kCache,   // The memory would bound it, but its arrays fit in the cache.
    kLaunch,  // Launching it is much of its time.
  };

  std::string name;
  std::string type;      // Of the peak that it is held to.
  double intensity = 0;  // Operations for each byte.
  double operations_per_second = 0;
  Bound bound = kUnclear;
  std::optional<double> share;  // Of the rate that the memory or the arithmetic allows it.
};

struct Portrait {
  std::vector<CacheLevel> caches;  // The smallest first, up to the first that is unclear.
  bool has_every_cache = false;    // Nothing is unclear between the last of them and the memory.
  std::optional<double> memory_latency_ns;
  std::optional<uint64_t> line_bytes;
  std::optional<uint32_t> lock_step_width;
  std::vector<Peak> peaks;
  std::optional<double> bytes_per_second;
  std::vector<Placement> kernels;

  std::optional<double> PeakOf(const std::string& type) const;
  // The operations for each byte from which the arithmetic bounds a kernel, and not the memory.
  std::optional<double> Ridge(const std::string& type) const;
};
void to_json(Json& json, const Portrait& self);

}  // namespace malibench

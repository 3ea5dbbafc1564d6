// The one timed loop, which is Google Benchmark's.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace malibench {

struct Reading {
  double host = 0;
  std::optional<double> device;
};

struct SamplingLimits {
  uint64_t least = 3;    // However long they take.
  uint64_t enough = 10;  // From here on, low noise ends the sampling.
  uint64_t most = 5000;
  double least_seconds = 0.02;
  double most_seconds = 0.25;
};

struct Timing {
  double time = 0;  // Medians.
  double host_time = 0;
  double noise = 0;
  uint64_t count = 0;
  uint64_t rejected = 0;  // Readings without a device time.
  bool on_host = false;   // So many were rejected that `time` is the host's.
};

// Calls `read` until the limits are met; it is told which call is the last. What it throws passes
// on.
Timing TakeSamples(const std::string& name, const SamplingLimits& limits,
                   const std::function<Reading(bool last)>& read);

}  // namespace malibench

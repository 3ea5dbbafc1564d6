// Deciding when to believe a driver's timestamps.
#pragma once

#include <optional>
#include <string>

#include "bench/measure/executor.h"

namespace malibench {

struct TimerVerdict {
  bool trusted = false;
  std::string detail;
};

// Sets the events' times beside the host's clock, on a kernel long enough to hide the launch.
TimerVerdict TestTimer(Device& device);

// The interval in nanoseconds, or nothing if the stamps are absent or impossible.
std::optional<double> DeviceTime(const PassTimes& pass, Interval interval, uint64_t resolution_ns);

}  // namespace malibench

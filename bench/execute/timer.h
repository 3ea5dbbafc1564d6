// Deciding when to believe a driver's timestamps, and what a launch costs by itself.
#pragma once

#include <optional>
#include <string>

#include "bench/execute/executor.h"
#include "bench/timing/rig.h"

namespace malibench {

struct TimerVerdict {
  bool trusted = false;
  std::string detail;
};

class Timer {
 public:
  // Sets the events' times beside the host's clock, on a kernel long enough to hide the launch.
  explicit Timer(Device& device);

  // Of the latest test.
  const TimerVerdict& verdict() const { return verdict_; }
  // A timer that failed its first test is never believed, and one that passed may fail later.
  bool TestAgain();

  // A launch that does no work.
  const Reading& floor() const { return floor_; }
  Reading Read(const PassTimes& pass, Interval interval) const;

 private:
  // Returns the shortest wait of its launches.
  double Test(int attempts);

  uint64_t resolution_ns_;
  std::optional<Executor> spin_;
  TimerVerdict verdict_;
  bool ever_trusted_ = false;
  Reading floor_;
};

// The interval in nanoseconds, or nothing if the stamps are absent or impossible.
std::optional<double> DeviceTime(const PassTimes& pass, Interval interval, uint64_t resolution_ns);

// Whether launching can explain so much of the host's wait beyond `device`. All are in nanoseconds.
bool ExplainsWait(double device, double host, double host_floor);

}  // namespace malibench

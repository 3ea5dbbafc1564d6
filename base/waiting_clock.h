#pragma once

#include <algorithm>
#include <utility>

#include "base/units.h"

namespace malibench {

// For a time-out in a loop that looks several times a second. A longer gap means that this process
// was paused, as by `docker pause`, and most likely so was the one that it waits for.
class WaitingClock {
 public:
  // Since the last look.
  double Lap() {
    constexpr double kLongestLap = 0.3;
    const double lap = std::min(std::exchange(since_, {}).Seconds(), kLongestLap);
    seconds_ += lap;
    return lap;
  }

  double Seconds() {
    Lap();
    return seconds_;
  }

 private:
  Stopwatch since_;
  double seconds_ = 0;
};

}  // namespace malibench

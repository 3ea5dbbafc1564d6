// Telling when heat has slowed the device. It only reads, and waits.
#pragma once

#include <optional>
#include <string>

#include "bench/timing/launcher.h"

namespace malibench {

class ThrottleMonitor {
 public:
  ThrottleMonitor(Launcher& launcher, double cool_down_seconds)
      : launcher_(launcher), cool_down_seconds_(cool_down_seconds) {}

  // After a warm-up: a later fall is counted from the clocks as they are now.
  void Begin();
  // Between turns. It reads the sensors only every so often, unless `surely`.
  void Watch(bool surely = false);

  const BoardState& board() const { return board_; }  // As last read.
  // The first sign of throttling since Begin.
  const std::optional<std::string>& throttling() const { return throttling_; }
  // If the clock was not throttled, and yet below its top.
  std::optional<std::string> LowClock() const;

  // False once rests have been in vain so often that more would only stretch the run.
  bool RestsHelp() const { return rests_in_vain_ < 2; }
  // Waits, for a bounded time, until the board is cool.
  void Rest();
  // After measuring again.
  void CountRest() { rests_in_vain_ = throttling_ ? rests_in_vain_ + 1 : 0; }

 private:
  std::optional<std::string> Cooling(const BoardState& now) const;

  Launcher& launcher_;
  double cool_down_seconds_;
  BoardState board_;
  double read_at_ = 0;
  std::optional<double> gpu_mhz_;  // The highest since the load was last light.
  std::optional<double> memory_mhz_;
  std::optional<double> highest_cap_;
  std::optional<std::string> throttling_;
  int rests_in_vain_ = 0;
};

}  // namespace malibench

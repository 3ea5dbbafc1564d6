// Keeping clocks and heat from passing for a kernel's speed. It only reads, and waits.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/board_state.h"

namespace malibench {

class Thermostat {
 public:
  // Without `watch_clock`, as for a CPU device, only temperatures count.
  Thermostat(std::function<BoardState()> read, bool watch_clock, double cool_down_seconds)
      : read_(std::move(read)), watch_clock_(watch_clock), cool_down_seconds_(cool_down_seconds) {}

  BoardState Read() const { return read_(); }

  // Repeats `work` until the GPU's clock is steady, for a few seconds at most.
  void WarmUp(const std::function<void()>& work);

  // Why the time since the warm-up cannot be trusted, or nothing.
  std::optional<std::string> Throttling(const BoardState& now) const;
  // If the clock was steady, but below its top.
  std::optional<std::string> LowClock(const BoardState& now) const;

  // Waits, for a bounded time, until the board is cool. Returns false, at once, if that has been in
  // vain so often that more waiting would only stretch the run.
  bool CoolDown();

 private:
  std::function<BoardState()> read_;
  bool watch_clock_;
  double cool_down_seconds_;
  std::optional<double> steady_mhz_;
  int waits_in_vain_ = 0;
};

}  // namespace malibench

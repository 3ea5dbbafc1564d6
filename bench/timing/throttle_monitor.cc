#include "bench/timing/throttle_monitor.h"

#include <algorithm>

#include "base/format.h"
#include "base/terminal.h"

namespace malibench {
namespace {

// A desktop GPU's boost wanders by a few percent; a board's steps are a tenth or more.
constexpr double kFall = 0.92;

bool Fell(std::optional<double> from, std::optional<double> to) {
  return from && to && *to < kFall * *from;
}

std::optional<std::string> PastTrip(const BoardState& board, double margin) {
  for (const Temperature& sensor : board.temperatures) {
    if (sensor.celsius && sensor.passive_trip && *sensor.celsius >= *sensor.passive_trip - margin)
      return Format("{} passed its trip point of {:.0f} °C", sensor.name, *sensor.passive_trip);
  }
  return std::nullopt;
}

std::string FallText(const char* what, double from, double to) {
  return Format("the {} fell from {:.0f} to {:.0f} MHz", what, from, to);
}

}  // namespace

// What shows whatever the load.
std::optional<std::string> ThrottleMonitor::Cooling(const BoardState& now) const {
  if (!launcher_.gpu() || (!now.cooling_state && !now.gpu.mhz && !now.memory.mhz))
    return PastTrip(now, 0);
  if (now.cooling_state > 0U) return "a cooling device is holding a clock down";
  if (now.slowdown) return "the driver reports a " + *now.slowdown;
  if (Fell(highest_cap_, now.gpu.cap_mhz))
    return FallText("limit on the GPU's clock", *highest_cap_, *now.gpu.cap_mhz);
  return std::nullopt;
}

void ThrottleMonitor::Begin() {
  throttling_.reset();
  gpu_mhz_.reset();
  memory_mhz_.reset();
  launcher_.TakeLoad();
  Watch(/*surely=*/true);
}

void ThrottleMonitor::Watch(bool surely) {
  constexpr double kPeriod = 0.1;
  constexpr double kFullLoad = 0.85;
  Rig& rig = launcher_.rig();
  if (!surely && rig.Now() - read_at_ < kPeriod) return;
  const bool loaded = launcher_.TakeLoad() >= kFullLoad;
  board_ = rig.Sense();
  read_at_ = rig.Now();
  if (!throttling_) throttling_ = Cooling(board_);
  highest_cap_ = std::max(highest_cap_, board_.gpu.cap_mhz);
  if (!launcher_.gpu()) return;
  // Under a light load a governor lowers the clock of its own accord.
  const auto follow = [&](const char* what, const ClockState& clock, std::optional<double>& high) {
    const bool governed = clock.governor.value_or("performance") != "performance";
    if (governed && !loaded) high.reset();
    if (!throttling_ && Fell(high, clock.mhz)) throttling_ = FallText(what, *high, *clock.mhz);
    high = std::max(high, clock.mhz);
  };
  follow("GPU's clock", board_.gpu, gpu_mhz_);
  follow("memory's clock", board_.memory, memory_mhz_);
  // It may have fallen before we looked, with no cooling device to say so.
  if (!throttling_ && !board_.cooling_state && Fell(board_.gpu.max_mhz, board_.gpu.mhz)) {
    if (const auto heat = PastTrip(board_, 0))
      throttling_ = Format("the GPU ran at {:.0f} MHz, and {}", *board_.gpu.mhz, *heat);
  }
}

std::optional<std::string> ThrottleMonitor::LowClock() const {
  const ClockState& gpu = board_.gpu;
  if (!launcher_.gpu() || !gpu.governor || !Fell(gpu.max_mhz, gpu.mhz)) return std::nullopt;
  return Format("the GPU ran at {:.0f} of {:.0f} MHz", *gpu.mhz, *gpu.max_mhz);
}

void ThrottleMonitor::Rest() {
  constexpr double kMarginCelsius = 5;
  Rig& rig = launcher_.rig();
  Note(Format("Cooling down for up to {:g} s, to measure again", cool_down_seconds_));
  for (const double start = rig.Now(); rig.Now() - start < cool_down_seconds_;) {
    rig.Sleep(0.1);
    const BoardState now = rig.Sense();
    // A clock can fall with no sensor to show why, so always rest a little.
    if (rig.Now() - start >= 1 && !Cooling(now) && !PastTrip(now, kMarginCelsius)) return;
  }
}

}  // namespace malibench

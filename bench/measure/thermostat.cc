#include "bench/measure/thermostat.h"

#include <unistd.h>

#include <utility>

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

// A desktop GPU's boost wanders by a few percent; a board's steps are a tenth or more.
constexpr double kFall = 0.92;

std::optional<std::string> Heat(const BoardState& board, double margin) {
  for (const Temperature& sensor : board.temperatures) {
    if (sensor.celsius && sensor.passive_trip && *sensor.celsius >= *sensor.passive_trip - margin) {
      return Format("{} passed its trip point of {:.0f} °C", sensor.name, *sensor.passive_trip);
    }
  }
  for (const std::string& reason : board.throttle_reasons) {
    if (Contains(reason, "slowdown")) return "the driver reports a " + reason;
  }
  return std::nullopt;
}

}  // namespace

void Thermostat::WarmUp(const std::function<void()>& work) {
  constexpr double kGovernorPeriod = 0.2;
  constexpr double kLongest = 3;
  steady_mhz_.reset();
  for (const Stopwatch total; watch_clock_;) {
    const ClockState clock = read_().gpu;
    const bool steady = std::exchange(steady_mhz_, clock.mhz) == clock.mhz;
    const bool at_top = clock.max_mhz && clock.mhz >= kFall * *clock.max_mhz;
    if (steady || at_top || total.Seconds() > kLongest) return;
    for (const Stopwatch period; period.Seconds() < kGovernorPeriod;) work();
  }
}

std::optional<std::string> Thermostat::Throttling(const BoardState& now) const {
  if (steady_mhz_ && now.gpu.mhz && *now.gpu.mhz < kFall * *steady_mhz_) {
    return Format("the GPU's clock fell from {:.0f} to {:.0f} MHz", *steady_mhz_, *now.gpu.mhz);
  }
  return Heat(now, 0);
}

std::optional<std::string> Thermostat::LowClock(const BoardState& now) const {
  const ClockState& gpu = now.gpu;
  if (!watch_clock_ || !gpu.governor || !gpu.mhz || !gpu.max_mhz ||
      *gpu.mhz >= kFall * *gpu.max_mhz) {
    return std::nullopt;
  }
  return Format("the GPU ran at {:.0f} of {:.0f} MHz", *gpu.mhz, *gpu.max_mhz);
}

bool Thermostat::CoolDown() {
  constexpr double kMarginCelsius = 5;
  if (waits_in_vain_ >= 2) return false;
  Note(Format("Cooling down for up to {:g} s, to measure again", cool_down_seconds_));
  const Stopwatch waited;
  // A clock can fall with no sensor to show why, so always rest a little.
  while (waited.Seconds() < cool_down_seconds_ &&
         (waited.Seconds() < 1 || Heat(read_(), kMarginCelsius))) {
    usleep(100'000);
  }
  waits_in_vain_ = Heat(read_(), 0) ? waits_in_vain_ + 1 : 0;
  return true;
}

}  // namespace malibench

#include "bench/timing/soaker.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/format.h"
#include "base/sample.h"
#include "base/units.h"
#include "bench/timing/checked_launch.h"

namespace malibench {
namespace {

// Stalls move it as little as they do a median, and it follows a clock that changes within a point.
double MiddleMean(Sample times) {
  std::ranges::sort(times);
  const std::ptrdiff_t cut = std::ssize(times) / 4;
  return std::accumulate(times.begin() + cut, times.end() - cut, 0.0) /
         static_cast<double>(std::ssize(times) - 2 * cut);
}

}  // namespace

Soaker::Soaker(Launcher& launcher, const std::vector<PreparedTrial>& trials,
               std::optional<PowerMeter> meter)
    : launcher_(launcher), meter_(std::move(meter)) {
  for (const PreparedTrial& trial : trials)
    trials_.push_back({{trial.workload, trial.config.value_or(Configuration()), trial.trial_index},
                       trial.time_scale,
                       trial.on_host});
}

void Soaker::CoolTo(double celsius, double seconds) {
  for (const double end = rig_.Now() + seconds;
       rig_.Now() < end && rig_.Sense().Celsius() > celsius;)
    rig_.Sleep(0.2);
}

void Soaker::TimePoint(Soaked& trial, double seconds) {
  const auto lacks_events = [&](const Readings& readings) {
    return !trial.on_host && 3 * readings.device.size() < readings.host.size();
  };
  // A busy host wakes late, which voids a few events. That must not cost the series its clock.
  const auto waits_for_events = [&, end = rig_.Now() + 1](const Readings& readings) {
    return lacks_events(readings) && (readings.host.size() < 3 || rig_.Now() < end);
  };
  const Readings readings = launcher_.LaunchFor(trial.candidate, seconds, waits_for_events);
  if (lacks_events(readings)) trial.on_host = true;
  trial.last_point = {MiddleMean(readings.host),
                      trial.on_host ? INFINITY : MiddleMean(readings.device)};
  trial.last_points_quickest_launch = {
      std::ranges::min(readings.host),
      readings.device.empty() ? INFINITY : std::ranges::min(readings.device)};
  trial.quickest_point.Lower(trial.last_point);
  // A governor may take the first second to raise the clock.
  if (last_point_ < start_.value_or(0) + 1) trial.proven.Lower(trial.last_points_quickest_launch);
}

// A counter moves in jumps, so it is read over a few seconds.
std::optional<double> Soaker::Watts() {
  constexpr double kCounterSeconds = 2;
  if (!meter_) return std::nullopt;
  if (!meter_->counts) return meter_->read();
  const double now = rig_.Now();
  if (joules_ && now - joules_at_ < kCounterSeconds) return watts_;
  const auto joules = meter_->read();
  watts_.reset();
  if (joules && joules_ && *joules > *joules_) watts_ = (*joules - *joules_) / (now - joules_at_);
  joules_ = joules;
  joules_at_ = now;
  return watts_;
}

void Soaker::Check(Soaked& trial) {
  constexpr double kWidestRange = 8;
  constexpr int kAttempts = 8;
  CheckLikeTimed(launcher_, trial.candidate,
                 {.time = trial.last_point.On(trial.on_host), .on_host = trial.on_host});
  // That shows only that the driver works now. It cannot vouch for a spell in between that was far
  // quicker than any clock's range explains, unless a checked launch is about as quick.
  const double spurt = trial.quickest_point.On(trial.on_host);
  const double proven = trial.proven.On(trial.on_host);
  for (int attempt = 0; kWidestRange * spurt < proven; ++attempt) {
    if (attempt == kAttempts) {
      throw std::runtime_error(Format(
          "it ran {} as fast as before for a while, and no checked launch did. The driver may "
          "skip work whose inputs have not changed",
          FormatRatio(proven / spurt)));
    }
    const Reading reading = CheckOutput(launcher_, trial.candidate);
    if ((trial.on_host ? reading.host : reading.device.value_or(reading.host)) > 4 * spurt)
      continue;
    // The work is done, so it may be the events that have turned short.
    trial.on_host = true;
    break;
  }
  trial.proven.Lower(trial.last_points_quickest_launch);
  trial.quickest_point = {};
}

// The device rests while its output is read, so checks take at most a hundredth of the time.
void Soaker::CheckAll() {
  constexpr double kLeastInterval = 10;
  const double start = rig_.Now();
  const bool events_fail =
      start_ && !std::ranges::all_of(trials_, &Soaked::on_host) && !rig_.EventsHold();
  for (Soaked& trial : trials_) {
    trial.on_host = trial.on_host || events_fail;
    start_ ? Check(trial) : static_cast<void>(CheckOutput(launcher_, trial.candidate));
  }
  next_check_ = rig_.Now() + std::max(kLeastInterval, 100 * (rig_.Now() - start));
}

SoakReadings Soaker::Run(const SoakStep& step) {
  constexpr double kPointSeconds = 0.25;
  if (!start_) {
    CheckAll();
    start_ = last_point_ = rig_.Now();
  }
  SoakReadings readings;
  readings.points.resize(trials_.size());
  readings.device_times.resize(trials_.size());
  for (const double end = rig_.Now() + step.seconds;
       readings.points[0].empty() || rig_.Now() < end;) {
    for (Soaked& trial : trials_)
      TimePoint(trial, kPointSeconds / static_cast<double>(trials_.size()));
    const BoardState board = rig_.Sense();
    const double now = rig_.Now();
    const double span = now - std::exchange(last_point_, now);
    SoakPoint point{.seconds = now - *start_ - span / 2,
                    .span = span,
                    .gpu_mhz = board.gpu.mhz,
                    .memory_mhz = board.memory.mhz,
                    .celsius = board.Celsius(),
                    .watts = Watts()};
    for (size_t i = 0; i < trials_.size(); ++i) {
      point.time = trials_[i].last_point.host * trials_[i].time_scale;
      readings.points[i].push_back(point);
      readings.device_times[i].push_back(trials_[i].last_point.device * trials_[i].time_scale);
    }
  }
  readings.checked = step.is_last || rig_.Now() >= next_check_;
  if (readings.checked) CheckAll();
  for (size_t i = 0; i < trials_.size(); ++i) {
    if (trials_[i].on_host) readings.device_times[i].clear();
  }
  return readings;
}

}  // namespace malibench

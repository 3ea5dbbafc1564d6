#include "bench/measure/soaker.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/format.h"
#include "base/sample.h"
#include "base/units.h"
#include "bench/measure/checked_launch.h"

namespace malibench {
namespace {

// Stalls move it as little as they do a median, and it follows a clock that changes within a beat.
double MiddleMean(Sample times) {
  std::ranges::sort(times);
  const std::ptrdiff_t cut = std::ssize(times) / 4;
  return std::accumulate(times.begin() + cut, times.end() - cut, 0.0) /
         static_cast<double>(std::ssize(times) - 2 * cut);
}

}  // namespace

void Soaker::CoolTo(double celsius, double seconds) {
  for (const double end = world_.Now() + seconds;
       world_.Now() < end && world_.Sense().Celsius() > celsius;)
    world_.Sleep(0.2);
}

void Soaker::Times::Lower(const Times& other) {
  host = std::min(host, other.host);
  device = std::min(device, other.device);
}

Soaker::Times Soaker::Beat(size_t seat, double seconds) {
  Runner& runner = runners_[seat];
  Pace& pace = paces_[seat];
  world_.Focus(seat);
  Sample on_host;
  Sample on_device;
  Times quickest;
  const double start = world_.Now();
  const auto lacks_events = [&] {
    return !runner.on_host && 3 * on_device.size() < on_host.size();
  };
  // A busy host wakes late, which voids a few events. That must not cost the series its clock.
  const auto waits_for_events = [&] {
    return lacks_events() && (on_host.size() < 3 || world_.Now() < start + 1);
  };
  while (on_host.empty() || world_.Now() < start + seconds || waits_for_events()) {
    const Reading reading = runner.work->Launch(runner.config);
    on_host.push_back(reading.host);
    if (reading.device) on_device.push_back(*reading.device);
    quickest.Lower({reading.host, reading.device.value_or(INFINITY)});
  }
  if (lacks_events()) runner.on_host = true;
  pace.last_beat = {.host = MiddleMean(on_host)};
  if (!runner.on_host) pace.last_beat.device = MiddleMean(on_device);
  pace.last_beats_quickest_launch = quickest;
  pace.quickest_beat.Lower(pace.last_beat);
  // A governor may take the first second to raise the clock.
  if (last_beat_ < start_.value_or(0) + 1) pace.proven.Lower(quickest);
  return pace.last_beat;
}

// A counter moves in jumps, so it is read over a few seconds.
std::optional<double> Soaker::Watts() {
  constexpr double kCounterSeconds = 2;
  if (!meter_) return std::nullopt;
  if (!meter_->counts) return meter_->read();
  const double now = world_.Now();
  if (joules_ && now - joules_at_ < kCounterSeconds) return watts_;
  const auto joules = meter_->read();
  watts_.reset();
  if (joules && joules_ && *joules > *joules_) watts_ = (*joules - *joules_) / (now - joules_at_);
  joules_ = joules;
  joules_at_ = now;
  return watts_;
}

// A check shows only that the driver works now. It cannot vouch for a spell in between that was far
// quicker than any clock's range explains, unless a checked launch is about as quick.
void Soaker::RefuseSpurt(size_t seat) {
  constexpr double kWidestRange = 8;
  constexpr int kAttempts = 8;
  Runner& runner = runners_[seat];
  const double spurt = paces_[seat].quickest_beat.On(runner.on_host);
  const double proven = paces_[seat].proven.On(runner.on_host);
  if (kWidestRange * spurt >= proven) return;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    runner.work->Poison(runner.config);
    const Reading reading = runner.work->Launch(runner.config);
    runner.work->Verify();
    if ((runner.on_host ? reading.host : reading.device.value_or(reading.host)) > 4 * spurt)
      continue;
    // The work is done, so it may be the events that have turned short.
    runner.on_host = true;
    return;
  }
  throw std::runtime_error(
      Format("it ran {} as fast as before for a while, and no checked launch did. The driver may "
             "skip work whose inputs have not changed",
             FormatRatio(proven / spurt)));
}

void Soaker::Check(size_t seat) {
  const Runner& runner = runners_[seat];
  Pace& pace = paces_[seat];
  // The launcher warms nothing up here, so the kind of device does not matter.
  Launcher launcher(world_, /*gpu=*/true);
  Candidate candidate{runner.work, runner.config, seat};
  if (!start_) return CheckOutput(launcher, candidate);
  CheckLikeTimed(launcher, candidate,
                 {.time = pace.last_beat.On(runner.on_host),
                  .host_time = pace.last_beat.host,
                  .on_host = runner.on_host});
  RefuseSpurt(seat);
  pace.proven.Lower(pace.last_beats_quickest_launch);
  pace.quickest_beat = {};
}

// The device rests while its output is read, so checks take at most a hundredth of the time.
void Soaker::CheckAll() {
  constexpr double kLeastInterval = 10;
  const double start = world_.Now();
  if (start_ && !std::ranges::all_of(runners_, &Runner::on_host) && !world_.EventsHold()) {
    for (Runner& runner : runners_) runner.on_host = true;
  }
  for (size_t seat = 0; seat < runners_.size(); ++seat) Check(seat);
  next_check_ = world_.Now() + std::max(kLeastInterval, 100 * (world_.Now() - start));
}

StretchReport Soaker::Run(double seconds, bool is_last) {
  constexpr double kBeat = 0.25;
  if (!start_) {
    CheckAll();
    start_ = last_beat_ = world_.Now();
  }
  StretchReport report{.points = std::vector<std::vector<SoakPoint>>(runners_.size()),
                       .device_times = std::vector<std::vector<double>>(runners_.size())};
  for (const double end = world_.Now() + seconds; report.points[0].empty() || world_.Now() < end;) {
    std::vector<Times> times;
    times.reserve(runners_.size());
    for (size_t seat = 0; seat < runners_.size(); ++seat)
      times.push_back(Beat(seat, kBeat / static_cast<double>(runners_.size())));
    const BoardState board = world_.Sense();
    const double now = world_.Now();
    const double span = now - std::exchange(last_beat_, now);
    SoakPoint point{last_beat_ - *start_ - span / 2,
                    span,
                    0,
                    board.gpu.mhz,
                    board.memory.mhz,
                    board.Celsius(),
                    Watts()};
    for (size_t seat = 0; seat < runners_.size(); ++seat) {
      point.time = times[seat].host * runners_[seat].time_scale;
      report.points[seat].push_back(point);
      report.device_times[seat].push_back(times[seat].device * runners_[seat].time_scale);
    }
  }
  report.checked = is_last || world_.Now() >= next_check_;
  if (report.checked) CheckAll();
  for (size_t seat = 0; seat < runners_.size(); ++seat) {
    if (runners_[seat].on_host) report.device_times[seat].clear();
  }
  return report;
}

}  // namespace malibench

#include "bench/measure/soaker.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/sample.h"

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

double Soaker::TimeOf(size_t seat, double seconds) {
  const Runner& runner = runners_[seat];
  world_.Focus(seat);
  Sample on_host;
  Sample on_device;
  for (const double end = world_.Now() + seconds; on_host.empty() || world_.Now() < end;) {
    const Reading reading = runner.work->Launch(runner.config);
    on_host.push_back(reading.host);
    if (reading.device) on_device.push_back(*reading.device);
  }
  return MiddleMean(runner.on_host || on_device.empty() ? on_host : on_device) * runner.time_scale;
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

// The device rests while its output is read, so checks take at most a hundredth of the time.
void Soaker::CheckAll() {
  constexpr double kLeastInterval = 10;
  const double start = world_.Now();
  for (size_t seat = 0; seat < runners_.size(); ++seat) {
    const Runner& runner = runners_[seat];
    world_.Focus(seat);
    runner.work->Poison(runner.config);
    runner.work->Launch(runner.config);
    runner.work->Verify();
  }
  next_check_ = world_.Now() + std::max(kLeastInterval, 100 * (world_.Now() - start));
}

StretchReport Soaker::Run(double seconds, bool is_last) {
  constexpr double kBeat = 0.25;
  if (!start_) {
    CheckAll();
    start_ = last_beat_ = world_.Now();
  }
  StretchReport report{.points = std::vector<std::vector<SoakPoint>>(runners_.size())};
  for (const double end = world_.Now() + seconds; report.points[0].empty() || world_.Now() < end;) {
    Sample times;
    for (size_t seat = 0; seat < runners_.size(); ++seat)
      times.push_back(TimeOf(seat, kBeat / static_cast<double>(runners_.size())));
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
      point.time = times[seat];
      report.points[seat].push_back(point);
    }
  }
  report.checked = is_last || world_.Now() >= next_check_;
  if (report.checked) CheckAll();
  return report;
}

}  // namespace malibench

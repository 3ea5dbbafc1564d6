#include "bench/timing/samples.h"

#include <cmath>

namespace malibench {
namespace {

void AddTimes(Sample& times, const std::vector<Repetition>& repetitions, bool on_host) {
  for (const Repetition& one : repetitions) {
    if (on_host || one.timed > 0) times.push_back(on_host ? one.host : one.device);
  }
}

}  // namespace

void Samples::Add(uint32_t turn, const std::vector<Repetition>& repetitions) {
  turns_[turn] = repetitions;
  for (const Repetition& one : repetitions) {
    launches_ += one.launches;
    timed_ += one.timed;
    seconds_ += one.host * static_cast<double>(one.launches) / 1e9;
  }
}

Sample Samples::Times(bool on_host) const {
  Sample times;
  for (const auto& turn : turns_) AddTimes(times, turn.second, on_host);
  return times;
}

Timing Samples::Summary() const {
  const Sample times = Times(OnHost());
  return {Median(times), Median(Times(true)), RelativeSpread(times),
          launches_,     launches_ - timed_,  OnHost()};
}

bool Samples::IsPrecise() const {
  // A median's error falls with the root of the count. This is ten samples with a spread of 0.5%.
  constexpr double kLowError = 0.0016;
  const Sample times = Times(OnHost());
  return RelativeSpread(times) < kLowError * std::sqrt(static_cast<double>(times.size()));
}

PairedTurns Samples::Against(const Samples& other) const {
  for (bool on_host = OnHost() || other.OnHost();; on_host = true) {
    Sample log_ratios;
    for (const auto& [turn, repetitions] : turns_) {
      const auto shared = other.turns_.find(turn);
      if (shared == other.turns_.end()) continue;
      Sample own;
      Sample others;
      AddTimes(own, repetitions, on_host);
      AddTimes(others, shared->second, on_host);
      if (!own.empty() && !others.empty())
        log_ratios.push_back(std::log(Median(own) / Median(others)));
    }
    // The first turn has everyone, and a host time for each.
    if (!log_ratios.empty()) return Summarised(log_ratios);
  }
}

}  // namespace malibench

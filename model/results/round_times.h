// A case's times, gathered round by round. All are nanoseconds for one repetition of its work.
#pragma once

#include <cstdint>
#include <vector>

#include "base/enum_names.h"

namespace malibench {

inline constexpr size_t kMaxRounds = 1000;

enum class TimerKind : uint8_t { kDevice, kHost };
MALIBENCH_ENUM_NAMES(TimerKind, "device", "host");

struct RoundTimes {
  std::vector<double> medians;       // One for each round, by `timer`.
  std::vector<double> host_medians;  // Kept by Add; read them with OnHost().
  double host_time = 0;
  double noise = 0;  // The samples' interquartile range over their median.
  uint64_t iterations = 0;
  TimerKind timer = TimerKind::kDevice;

  // By the host's clock, for each round. Release 0.1 kept only one figure for them all.
  std::vector<double> OnHost() const;
  // Two clocks are never pooled: one round timed on the host puts every round on the host's clock.
  void Add(const RoundTimes& round);
};

constexpr bool IsPossibleTime(double nanoseconds) {
  return nanoseconds > 1e-6 && nanoseconds < 1e24;
}

}  // namespace malibench

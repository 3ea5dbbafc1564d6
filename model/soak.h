// A case that ran without rest, and what became of its speed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench {

// One stretch of a soak. A sensor that is missing is absent.
struct SoakPoint {
  double seconds = 0;  // Of its middle, since the load began.
  double span = 0;     // Its length in seconds.
  double time = 0;     // As the case's row gives it, in nanoseconds.
  std::optional<double> gpu_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> celsius;
  std::optional<double> watts;

  bool IsSound() const {
    return seconds > 0 && seconds < 1e9 && span > 0 && span < 1e9 && time > 1e-6 && time < 1e24;
  }
};
MALIBENCH_JSON(SoakPoint);

// A longer soak has longer stretches, and never more points than this.
inline constexpr size_t kMaxSoakPoints = 1000;
inline constexpr double kLongestSoakSeconds = 48 * 3600;

struct Soak {
  std::string name;
  std::vector<SoakPoint> series;
  uint32_t checks = 0;
  double checked_seconds = 0;  // When its output was last found right.
  std::string rail;            // What `watts` is the power of.

  // Drawn from the series. Each is absent where that does not decide it.
  std::optional<double> held_seconds;     // At full speed; the whole soak, if it never fell.
  std::optional<double> sustained_share;  // Of full speed, at the end.
  std::string text;                       // The answer, in a sentence.

  // Joins it to the last point, while that is short beside the time that has passed.
  void Add(const SoakPoint& point);
  double Seconds() const {
    return series.empty() ? 0 : series.back().seconds + series.back().span / 2;
  }
};
MALIBENCH_JSON(Soak);

// What a case drew while it ran again and again.
struct Energy {
  std::string rail;  // "the whole card", say.
  double watts = 0;
  double idle_watts = 0;
  double joules = 0;  // For the work that the case's time is for, the idle power included.
};
MALIBENCH_JSON(Energy);

}  // namespace malibench

// A case that ran without rest, and what became of its speed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"
#include "model/results/round_times.h"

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
    return seconds > 0 && seconds < 1e9 && span > 0 && span < 1e9 && IsPossibleTime(time);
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
  double checked_seconds = 0;      // When its output was last found right.
  std::string rail;                // What `watts` is the power of.
  std::optional<TimerKind> timer;  // Of every point. Release 0.2 left it out.

  // Drawn from the series. Each is absent where that does not decide it.
  std::optional<double> held_seconds;     // At full speed; the whole soak, if it never fell.
  std::optional<double> sustained_share;  // Of full speed, once it had settled.
  std::optional<double> full_time;        // A point's time at full speed.
  std::string text;                       // The answer, in a sentence.

  // Joins it to the last point, while that is short beside the time that has passed.
  void Add(const SoakPoint& point);
  double Seconds() const {
    return series.empty() ? 0 : series.back().seconds + series.back().span / 2;
  }
  // Release 0.2 kept the points after the last check of a soak that ended early.
  bool EndsUnchecked() const { return !series.empty() && series.back().seconds > checked_seconds; }
  // The text, with a warning if it rests on such points.
  std::string Answer() const;
};
MALIBENCH_JSON(Soak);

// A few seconds of a soak.
struct SoakStep {
  double seconds = 0;
  bool is_last = false;
  std::optional<double>
      cool_celsius;  // The first waits, for a bounded time, until it is this cool.
};
MALIBENCH_JSON(SoakStep);

struct SoakReadings {
  std::vector<std::vector<SoakPoint>> points;  // For each trial, by the host's clock.
  // The same points' times by the driver's events. Empty for a trial once those have failed.
  std::vector<std::vector<double>> device_times;
  bool checked =
      false;  // Every output was right at the step's end, after a launch like the timed ones.
};
MALIBENCH_JSON(SoakReadings);

// A soak in progress. It follows both clocks, so that the whole series can change to the host's.
class SoakLog {
 public:
  // The points are by the host's clock. `device_times` has a time for each, or none at all.
  void Add(const std::vector<SoakPoint>& points, const std::vector<double>& device_times);
  // The output has just been found right, so `soak` may have every point so far.
  void SaveChecked(Soak& soak) const;

  bool on_host() const { return on_host_; }
  // Its last points may be unchecked, so it is only for showing progress.
  const Soak& latest() const { return on_host_ ? by_host_ : by_device_; }

 private:
  Soak by_host_;
  Soak by_device_;
  bool on_host_ = false;
};

// What a case drew while it ran again and again.
struct Energy {
  std::string rail;  // "the whole card", say.
  double watts = 0;
  double idle_watts = 0;
  double joules = 0;  // For the work that the case's time is for, the idle power included.
};
MALIBENCH_JSON(Energy);

}  // namespace malibench

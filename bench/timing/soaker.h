// Keeps the device at work without rest, and notes its speed and its sensors four times a second.
#pragma once

#include <optional>
#include <vector>

#include "bench/timing/launcher.h"
#include "model/device/board_state.h"
#include "model/results/soak.h"

namespace malibench {

class Soaker {
 public:
  // Each trial's configuration must be ready to run.
  Soaker(Launcher& launcher, const std::vector<PreparedTrial>& trials,
         std::optional<PowerMeter> meter);

  // Waits for at most so long.
  void CoolTo(double celsius, double seconds);
  // A wrong result throws, and belongs to the trial last given to SetCurrentTrial.
  SoakReadings Run(const SoakStep& step);

 private:
  // By each clock, in nanoseconds.
  struct Times {
    double host = INFINITY;
    double device = INFINITY;

    double On(bool on_host) const { return on_host ? host : device; }
    void Lower(const Times& other) {
      *this = {std::min(host, other.host), std::min(device, other.device)};
    }
  };

  struct Soaked {
    Candidate candidate;
    double time_scale = 1;
    bool on_host = false;  // Its row was timed by the host's clock, or events have failed since.
    // What its next check has to vouch for.
    Times last_point;
    Times last_points_quickest_launch;
    Times quickest_point;  // Since the last check.
    Times proven;          // The quickest launch in any point next to a check.
  };

  void TimePoint(Soaked& trial, double seconds);
  std::optional<double> Watts();
  void Check(Soaked& trial);
  void CheckAll();

  Launcher& launcher_;
  Rig& rig_ = launcher_.rig();
  std::vector<Soaked> trials_;
  std::optional<PowerMeter> meter_;
  std::optional<double> start_;
  double last_point_ = 0;
  double next_check_ = 0;
  std::optional<double> joules_;
  double joules_at_ = 0;
  std::optional<double> watts_;
};

}  // namespace malibench

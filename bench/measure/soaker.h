// Keeps the device at work without rest, and notes its speed and its sensors four times a second.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "bench/measure/rig.h"
#include "model/power_meter.h"
#include "model/sitting.h"

namespace malibench {

class Soaker {
 public:
  struct Runner {
    Workload* work = nullptr;
    Configuration config;
    double time_scale = 1;
    bool on_host = false;  // Its row was timed by the host's clock, or events have failed since.
  };

  // A runner's seat is its place.
  Soaker(Surroundings& world, std::vector<Runner> runners, std::optional<PowerMeter> meter)
      : world_(world),
        runners_(std::move(runners)),
        paces_(runners_.size()),
        meter_(std::move(meter)) {}

  // Waits for at most so long.
  void CoolTo(double celsius, double seconds);
  // A wrong result throws, and belongs to the seat last given to Focus.
  StretchReport Run(double seconds, bool is_last);

 private:
  // By each clock, in nanoseconds.
  struct Times {
    double host = INFINITY;
    double device = INFINITY;

    double On(bool on_host) const { return on_host ? host : device; }
    void Lower(const Times& other);
  };

  // What a runner's next check has to vouch for.
  struct Pace {
    Times last_beat;
    Times last_beats_quickest_launch;
    Times quickest_beat;  // Since the last check.
    Times proven;         // The quickest launch in any beat next to a check.
  };

  Times Beat(size_t seat, double seconds);
  std::optional<double> Watts();
  void RefuseSpurt(size_t seat);
  void Check(size_t seat);
  void CheckAll();

  Surroundings& world_;
  std::vector<Runner> runners_;
  std::vector<Pace> paces_;
  std::optional<PowerMeter> meter_;
  std::optional<double> start_;
  double last_beat_ = 0;
  double next_check_ = 0;
  std::optional<double> joules_;
  double joules_at_ = 0;
  std::optional<double> watts_;
};

}  // namespace malibench

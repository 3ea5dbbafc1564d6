// The simulated board as a rig, so that the product's own method can be run against known truth.
#pragma once

#include <functional>
#include <set>
#include <utility>

#include "bench/timing/timed_set.h"
#include "tests/simulation/board.h"

namespace simulation {

class SimulatedRig : public malibench::Rig {
 public:
  explicit SimulatedRig(const Scenario& scenario) : board(scenario), governed_(scenario.governor) {}

  double Now() override { return board.Now(); }
  void Sleep(double seconds) override { board.Idle(seconds); }
  bool EventsHold() override { return events_hold; }
  void SetCurrentTrial(size_t trial_index) override { focus = trial_index; }

  malibench::BoardState Sense() override {
    board.Idle(0.002);
    const Sensors sensors = board.Read();
    if (!sensors.mhz) return {};
    return {.gpu = {"gpu", sensors.mhz, sensors.max_mhz, sensors.cap_mhz,
                    governed_ ? "simple_ondemand" : "performance"},
            .temperatures = {{"gpu-thermal", sensors.celsius, sensors.trip_celsius}},
            .cooling_state = sensors.cooling_state};
  }

  Board board;
  bool events_hold = true;
  size_t focus = 0;

 private:
  bool governed_;
};

// The product's timing of one set after another, in the steps that Measurer::Measure takes.
class Timer {
 public:
  Timer(SimulatedRig& rig, double cool_down_seconds)
      : launcher_(rig, /*gpu=*/true), throttle_(launcher_, cool_down_seconds) {}

  malibench::SetTimings Time(const std::vector<malibench::PreparedTrial>& trials,
                             const std::vector<malibench::TrialPair>& pairs = {},
                             const malibench::SamplingLimits& limits = {}) {
    malibench::TimedSet timed(launcher_, throttle_, trials, pairs);
    timed.ChooseConfigurations({});
    timed.SampleInterleaved(limits);
    return timed.Verified();
  }

 private:
  malibench::Launcher launcher_;
  malibench::ThrottleMonitor throttle_;
};

// The GPU idles while each shape is built, and while an output is poisoned or read.
class Kernel : public malibench::Workload {
 public:
  // Seconds at the top clock, without the launch floor.
  using Cost = std::function<double(const malibench::Configuration&)>;

  Kernel(SimulatedRig& rig, Cost true_cost) : cost(std::move(true_cost)), board_(rig.board) {
    host_floor = Board::kLaunchFloor * 1e9;
  }

  malibench::Configuration Ready(const malibench::Configuration& wanted) override {
    if (built_.insert(wanted.With(malibench::kGroup, 1)).second) board_.Idle(0.3);
    Launch(wanted);
    board_.Idle(0.01);
    return wanted;
  }

  malibench::Reading Launch(const malibench::Configuration& config) override {
    const Times times =
        board_.Launch(cost(config) * (std::exchange(poisoned_, false) ? 1 : unchecked_share));
    return {times.host * 1e9, times.device * 1e9};
  }

  void Poison(const malibench::Configuration& /*config*/) override {
    board_.Idle(0.12);
    poisoned_ = true;
  }

  void Verify() override {
    board_.Idle(0.1);
    ++checks;
  }

  Cost cost;
  double unchecked_share = 1;  // Of the work, in a launch that follows no write.
  int checks = 0;

 private:
  Board& board_;
  std::set<malibench::Configuration> built_;
  bool poisoned_ = false;
};

}  // namespace simulation

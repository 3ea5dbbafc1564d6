// Every timed launch goes through here, so that the device is known to be warm and busy.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "base/sample.h"
#include "bench/timing/rig.h"

namespace malibench {

// A workload at a configuration that is ready to run.
struct Candidate {
  Workload* workload = nullptr;
  Configuration config;
  size_t trial_index = 0;      // Whose fault it is if this fails.
  double quickest = INFINITY;  // On the host's clock, in nanoseconds. A stall cannot move it.

  // What the search has found.
  double score = 1;  // In proportion to its time, among the candidates of one Workload.
  double noise = 0;
  bool is_scored = false;

  // So short that what ran before it would show in its time.
  bool IsBrief() const { return quickest < 2e6; }
};

// The times of some launches.
struct Readings {
  Sample host;
  Sample device;  // Of those that have one.
  Sample best;    // The device's, or else the host's.
};

class Launcher {
 public:
  // A CPU's clock follows its load within milliseconds, and a GPU's may take a second.
  Launcher(Rig& rig, bool gpu) : rig_(rig), gpu_(gpu) {}

  Rig& rig() const { return rig_; }
  bool gpu() const { return gpu_; }

  Reading Launch(Candidate& candidate);
  // Again and again for so long, and then for as long as `wants_more`.
  Readings LaunchFor(Candidate& candidate, double seconds,
                     const std::function<bool(const Readings&)>& wants_more = {});
  // An untimed launch, unless it was the last to run: the cache then holds its data.
  void LeadIn(Candidate& candidate);

  // Keeps the device busy until the times stop falling, unless it has been busy all along.
  void WarmUp(const std::vector<Candidate*>& candidates);

  // The share of the time since the last call in which the device worked.
  double TakeLoad();

 private:
  Rig& rig_;
  bool gpu_;
  const Candidate* last_ = nullptr;
  double last_end_ = -INFINITY;
  bool warm_ = false;
  double least_warm_up_ = 1;  // Until this device has shown how long its clock takes to rise.
  double busy_ = 0;
  double load_since_ = 0;
};

}  // namespace malibench

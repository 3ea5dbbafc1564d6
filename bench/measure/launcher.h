// Every timed launch goes through here, so that the device is known to be warm and busy.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "bench/measure/rig.h"

namespace malibench {

// Some work at a configuration that is ready to run.
struct Candidate {
  Workload* work = nullptr;
  Configuration config;
  size_t seat = 0;             // Whose fault it is if this fails.
  double quickest = INFINITY;  // On the host's clock, in nanoseconds. A stall cannot move it.

  // So short that what ran before it would show in its time.
  bool IsBrief() const { return quickest < 2e6; }
};

class Launcher {
 public:
  // A CPU's clock follows its load within milliseconds, and a GPU's may take a second.
  Launcher(Surroundings& world, bool gpu) : world_(world), gpu_(gpu) {}

  Surroundings& world() const { return world_; }
  bool gpu() const { return gpu_; }

  Reading Launch(Candidate& candidate);
  // An untimed launch, unless it was the last to run: the cache then holds its data.
  void LeadIn(Candidate& candidate);

  // Keeps the device busy until the times stop falling, unless it has been busy all along.
  void WarmUp(const std::vector<Candidate*>& candidates);

  // The share of the time since the last call in which the device worked.
  double TakeLoad();

 private:
  double MedianFor(Candidate& candidate, double seconds);

  Surroundings& world_;
  bool gpu_;
  const Candidate* last_ = nullptr;
  double last_end_ = -INFINITY;
  bool warm_ = false;
  double least_warm_up_ = 1;  // Until this device has shown how long its clock takes to rise.
  double busy_ = 0;
  double load_since_ = 0;
};

}  // namespace malibench

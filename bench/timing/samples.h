// One candidate's repetitions, turn by turn.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "bench/timing/turn.h"
#include "model/results/contrast.h"

namespace malibench {

struct Timing {
  double time = 0;  // Medians, in nanoseconds.
  double host_time = 0;
  double noise = 0;
  uint64_t launches = 0;
  uint64_t rejected = 0;  // Launches without a device time.
  bool on_host = false;   // So many were rejected that `time` is the host's.
};

class Samples {
 public:
  void Add(uint32_t turn, const std::vector<Repetition>& repetitions);
  // The driver's timer has been found out, so only the host's times count.
  void DistrustEvents() { distrusted_ = true; }

  uint64_t launches() const { return launches_; }
  double seconds() const { return seconds_; }
  // At least one turn must have been added.
  Timing Summary() const;
  // More samples would hardly move the median.
  bool IsPrecise() const;
  // Over the turns in which both ran, on a clock that both have.
  PairedTurns Against(const Samples& other) const;

 private:
  bool OnHost() const { return distrusted_ || 3 * timed_ < launches_; }
  Sample Times(bool on_host) const;

  std::map<uint32_t, std::vector<Repetition>> turns_;
  uint64_t launches_ = 0;
  uint64_t timed_ = 0;
  double seconds_ = 0;
  bool distrusted_ = false;
};

}  // namespace malibench

// Sampling several cases side by side, turn after turn, for as long as it is of use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "bench/measure/samples.h"
#include "bench/measure/thermostat.h"

namespace malibench {

// Either of the first two, from --benchmark_min_time, replaces the sampler's own judgement.
struct SamplingLimits {
  std::optional<uint64_t> launches;
  std::optional<double> seconds;
  uint32_t comparisons = 1;
  bool glance = false;  // Three turns, which are enough to rank a trial.
};

// Two places in the sampler's field, on which a question hangs.
struct Duel {
  size_t subject = 0;
  size_t against = 0;
  double cost_per_time = 1;
};

class Sampler {
 public:
  // Each place of `field` has the candidates of one case: its own winner, and those of its twins
  // that it might have chosen.
  Sampler(Launcher& launcher, std::vector<std::vector<Candidate*>> field, std::vector<Duel> duels,
          const SamplingLimits& limits);

  // Warms up and samples. With `stop_if_throttled` it ends early, and its samples are of no use.
  void Run(Thermostat& thermostat, bool stop_if_throttled);

  Candidate& Fastest(size_t place) const;
  const Samples& Of(const Candidate& candidate) const { return entries_.at(&candidate).samples; }
  const std::vector<Candidate*>& candidates() const { return candidates_; }

 private:
  struct Entry {
    Samples samples;
    bool precise = false;
    bool contested = false;
  };

  bool WantsMore(const Workload& work, const Entry& entry, uint32_t turn) const;
  Slot SlotFor(Candidate& candidate) const;
  std::vector<Slot> NextTurn(uint32_t turn) const;
  void Look(uint32_t turns, double spare_used);

  Launcher& launcher_;
  std::vector<std::vector<Candidate*>> field_;
  std::vector<Duel> duels_;
  SamplingLimits limits_;
  std::vector<Candidate*> candidates_;
  std::map<const Candidate*, Entry> entries_;
};

}  // namespace malibench

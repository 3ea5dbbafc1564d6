// Sampling several cases side by side, turn after turn, for as long as it is of use.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "bench/timing/samples.h"
#include "bench/timing/throttle_monitor.h"
#include "model/case/trial.h"

namespace malibench {

// Either of the first two, from --benchmark_min_time, replaces the sampler's own judgement.
struct SamplingLimits {
  std::optional<uint64_t> launches;
  std::optional<double> seconds;
  uint32_t comparisons = 1;
  bool coarse = false;
};

class Sampler {
 public:
  // By its index, a trial's own winner, and those of others of its plan that it might have chosen.
  using Choices = std::map<uint32_t, std::vector<Candidate*>>;

  Sampler(Launcher& launcher, const std::vector<PreparedTrial>& trials, Choices choices,
          std::vector<TrialPair> pairs, const SamplingLimits& limits);

  // Warms up and samples. With `stop_if_throttled` it ends early, and its samples are of no use.
  void Run(ThrottleMonitor& throttle, bool stop_if_throttled);

  Candidate& Fastest(uint32_t trial_index) const;
  const Samples& Of(const Candidate& candidate) const { return entries_.at(&candidate).samples; }
  const std::vector<Candidate*>& candidates() const { return candidates_; }

 private:
  struct Entry {
    Samples samples;
    bool precise = false;
    bool undecided = false;
  };

  bool WantsMore(const Workload& workload, const Entry& entry, uint32_t turn) const;
  double CostPerTime(const TrialPair& pair) const;
  TurnEntry TurnEntryFor(Candidate& candidate) const;
  std::vector<TurnEntry> NextTurn(uint32_t turn) const;
  void Look(uint32_t turns, double spare_used);

  Launcher& launcher_;
  const std::vector<PreparedTrial>& trials_;
  Choices choices_;
  std::vector<TrialPair> pairs_;
  SamplingLimits limits_;
  std::vector<Candidate*> candidates_;
  std::map<const Candidate*, Entry> entries_;
};

}  // namespace malibench

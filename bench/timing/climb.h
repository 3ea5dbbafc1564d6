// A quick run's short climb to each case's best shape. It goes in waves: build a few
// shapes for every case, warm up, and race them against the best so far.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "bench/timing/relative_times.h"

namespace malibench {

struct ClimbLimits {
  size_t shapes = 12;     // For each case. A climb that is still gaining may try 2.5 times as many.
  bool thorough = false;  // The choice will be repeated, so a poor one would cost more.
};

class Climb {
 public:
  // Searches at once. Throws what stops a case, its ShapeLost too if none of its shapes can run.
  Climb(Launcher& launcher, const std::vector<PreparedTrial>& trials, const ClimbLimits& limits);

  // Each shape of its space that ran, for any case of its plan, the fastest first.
  std::vector<Candidate*> Ranking(const PreparedTrial& trial);
  // Why the others did not.
  std::vector<std::string> Losses(const PreparedTrial& trial);

 private:
  struct Tried {
    std::deque<Candidate> rows;
    std::map<Configuration, Candidate*> wanted;  // Several may come to one row, if groups shrink.
    std::map<Configuration, ShapeLost> lost;

    bool Has(const Configuration& config) const {
      return wanted.contains(config) || lost.contains(config);
    }
  };
  struct Progress {
    size_t tried = 0;
    bool is_seeded = false;
    const Candidate* centre = nullptr;  // Of the climb.
  };

  std::vector<Configuration> NextWave(const PreparedTrial& trial, Progress& progress);
  bool LastWinnerStands(const PreparedTrial& trial);
  void Prepare(const PreparedTrial& trial, const Configuration& wanted);
  void Score(const std::vector<std::vector<Candidate*>>& groups, const RelativeTimeLimits& limits);
  std::vector<std::vector<Candidate*>> UnscoredGroups();
  void RecheckLeaders(const std::vector<PreparedTrial>& trials);

  Launcher& launcher_;
  ClimbLimits limits_;
  std::map<Workload*, Tried> tried_;
  std::vector<Workload*> order_;
};

}  // namespace malibench

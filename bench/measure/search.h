// Finding each case's best shape on the device at hand. The search goes in waves: build a few
// shapes for every case, warm up, and race them against the best so far.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/measure/race.h"
#include "kernels/plan/space.h"

namespace malibench {

struct Contestant {
  size_t seat = 0;
  Workload* work = nullptr;  // Twins have the same.
  Space space;
  std::optional<Configuration> settled;  // By an earlier round, so that there is no search.
  double cost_per_time = 1;              // Makes its time one for a byte, where it moves bytes.
  double time_scale = 1;                 // Makes its time the one that is reported.
  bool moves_bytes = false;
  bool vouched_for = false;  // It is only a yardstick, which was checked before.
};

struct SearchLimits {
  size_t shapes = 12;  // For each case. A climb that is still gaining may try 2.5 times as many.
  bool every_shape = false;
  // They cut `every_shape` short. The likeliest shapes then go first.
  std::optional<size_t> budget_shapes;
  std::optional<double> budget_seconds;
  bool thorough = false;  // The choice will be repeated, so a poor one would cost more.
};

struct Ranked {
  Candidate candidate;
  double score = 1;  // In proportion to its time, among the candidates of one Workload.
  double noise = 0;
  bool placed = false;
};

class Search {
 public:
  // Searches at once. Throws what stops a case, its ShapeLost too if none of its shapes can run.
  Search(Launcher& launcher, const std::vector<Contestant>& contestants,
         const SearchLimits& limits);

  // Each shape of its space that ran, for it or for a twin, the fastest first.
  std::vector<Ranked*> Ranking(const Contestant& contestant);
  // Why the others did not.
  std::vector<std::string> Losses(const Contestant& contestant);

 private:
  struct Table {
    std::deque<Ranked> rows;
    std::map<Configuration, Ranked*> wanted;  // Several may come to one row, if groups shrink.
    std::map<Configuration, ShapeLost> lost;

    bool Has(const Configuration& config) const {
      return wanted.contains(config) || lost.contains(config);
    }
  };
  struct Progress {
    size_t tried = 0;
    const Ranked* centre = nullptr;  // Of the climb.
  };

  std::vector<Configuration> NextWave(const Contestant& contestant, Progress& progress);
  void Prepare(const Contestant& contestant, const Configuration& wanted);
  void Place(const std::vector<std::vector<Ranked*>>& heats, const RaceLimits& limits);
  std::vector<std::vector<Ranked*>> NewHeats();
  void PlayOff(const std::vector<Contestant>& contestants);

  Launcher& launcher_;
  SearchLimits limits_;
  double start_ = launcher_.world().Now();
  std::map<Workload*, Table> tables_;
  std::vector<Workload*> order_;
};

}  // namespace malibench

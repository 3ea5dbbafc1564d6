// Cases that are timed side by side rise and fall together from round to round as the board drifts.
// Dividing one by the others takes that out, and shows a change that is smaller than the drift.
#pragma once

#include <optional>
#include <vector>

#include "base/sample.h"

namespace malibench {

// One case's rounds in two runs.
struct BothRuns {
  Sample before;
  Sample after;
};

class Companions {
 public:
  void Add(const BothRuns& rounds);

  // The rounds of the case that was added at `place`, each over the median of its companions in
  // that round. They are the cases that best follow its movement in both runs, if any follow most
  // of it.
  std::optional<BothRuns> Steadied(size_t place) const;

 private:
  // Logarithms. How a case moves within each run does not depend on whether it changed between
  // them.
  struct Track {
    Sample moves;  // Each round against its own run's median, the old run first.
    size_t old_rounds;
    double change;  // From the old median to the new.
  };

  // The share of the movement of `own` that `other` does not follow, or 1 if it cannot serve.
  static double LeftOver(const Track& own, const Track& other);

  std::vector<Track> tracks_;
};

}  // namespace malibench

// A trial is a case at a configuration. A quick run, a tuning and a soak all ask a worker for sets
// of trials, and differ only in which they ask for.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/results/outcome.h"
#include "model/results/soak.h"

namespace malibench {

struct Trial {
  std::string name;
  std::optional<Configuration> config;  // Without one, the worker climbs to a good one.
  std::optional<uint64_t> work;         // As an earlier trial fitted it.
  bool wants_energy = false;
  bool on_host = false;     // The clock that timed it before, which a soak keeps to.
  bool is_checked = false;  // It passed before, and is here only for another to be timed beside.
  std::vector<Configuration> last_winners;  // Of an earlier run's climb, the faster first.
};
MALIBENCH_JSON(Trial);

// Two trials of a set, by their indices, whose times are to be compared turn by turn.
struct TrialPair {
  uint32_t subject = 0;
  uint32_t against = 0;
  bool asked = false;  // An answer hangs on it, so it gets spare samples while it is open.
  bool by_time = false;
  PairedTurns turns;  // In the results: the subject's time over the other's.
};
MALIBENCH_JSON(TrialPair);

// The trials that are timed together.
struct TrialSet {
  // After any but the first, the worker keeps the arrays for a next set of the same cases.
  enum Sampling : uint8_t {
    kFull,
    kCoarse,  // Three turns, which are enough to rank a configuration.
    kSoak,    // Without rest, for one step of a soak.
    kNone,    // The cases are only made ready.
  };

  std::vector<Trial> trials;  // As many run as fit the memory, and the first always does.
  std::vector<TrialPair> pairs;
  uint32_t comparisons = 1;  // That the whole run makes.
  Sampling sampling = kFull;
  SoakStep soak;
  std::vector<std::string> crashing_programs;  // Their shapes are left out.
};
MALIBENCH_JSON(TrialSet);
MALIBENCH_ENUM_NAMES(TrialSet::Sampling, "full", "coarse", "soak", "none");

struct TrialResults {
  // By index, for each trial that ran or is unsupported. A fault ends the set, and only the trial
  // at fault then has one; or none has, if the blame is unclear.
  std::map<uint32_t, Outcome> outcomes;
  std::vector<TrialPair> pairs;  // Those of which both trials ran.
  SoakReadings soak;

  // The first trial that has an outcome but no time.
  std::optional<std::pair<uint32_t, NotMeasured>> FirstFault() const;
  // The first's time over the second's. Throws NoDeviceError if the worker left that out.
  PairedTurns Between(uint32_t first, uint32_t second) const;
};
MALIBENCH_JSON(TrialResults);

}  // namespace malibench

// The whole method for one sitting, on any rig: search, sample side by side, and check.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/measure/sampler.h"
#include "bench/measure/search.h"
#include "model/outcome.h"

namespace malibench {

// Two of the contestants, by their places.
struct Match {
  size_t subject = 0;
  size_t against = 0;
  bool asked = false;
  bool by_time = false;
};

// Times are those of one pass, as it ran.
struct Timed {
  Configuration config;
  Timing timing;
  std::vector<Trial> trials;  // The fastest first.
  std::vector<std::string> losses;
  std::optional<double> preparation_time;
};

struct Proceedings {
  std::vector<Timed> timed;         // For each contestant.
  std::vector<PairedTurns> paired;  // For each match.
  BoardState board;                 // Under load.
  std::optional<std::string> throttling;
  std::optional<std::string> low_clock;
  bool rested = false;
};

// Keeps what it learns of the device from one sitting to the next.
class Method {
 public:
  Method(Surroundings& world, bool gpu, double cool_down_seconds)
      : launcher_(world, gpu), thermostat_(launcher_, cool_down_seconds) {}

  // A fault ends it with an exception, which belongs to the seat last given to Focus.
  Proceedings Sit(const std::vector<Contestant>& contestants, const std::vector<Match>& matches,
                  const SearchLimits& search_limits, const SamplingLimits& sampling_limits);

 private:
  Launcher launcher_;
  Thermostat thermostat_;
};

}  // namespace malibench

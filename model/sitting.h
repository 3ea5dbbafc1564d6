// A sitting is the cases that a worker times side by side.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/configuration.h"
#include "model/questions.h"

namespace malibench {

struct Entrant {
  std::string name;
  // What an earlier round settled.
  std::optional<Configuration> shape;
  std::optional<uint64_t> work;
};
MALIBENCH_JSON(Entrant);

struct Sitting {
  std::vector<Entrant> entrants;  // As many are seated as fit the memory, and the first always is.
  std::vector<Pairing> pairings;
  uint32_t comparisons = 1;  // That the whole run makes.
};
MALIBENCH_JSON(Sitting);

// Configurations of one user's kernel, to be timed side by side.
struct Contest {
  std::string name;
  std::vector<Configuration> configs;  // With none, the case is only made ready.
  // In a final all are checked, and sampled in full. Otherwise the first is on trial, and the
  // second is its yardstick.
  bool is_final = false;
};
MALIBENCH_JSON(Contest);

}  // namespace malibench

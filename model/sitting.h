// A sitting is the cases that a worker times side by side.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/configuration.h"
#include "model/outcome.h"
#include "model/questions.h"

namespace malibench {

struct Entrant {
  std::string name;
  // What an earlier round settled.
  std::optional<Configuration> shape;
  std::optional<uint64_t> work;
  bool wants_energy = false;
  bool on_host = false;  // The clock that timed it, for a soak.
};
MALIBENCH_JSON(Entrant);

struct Sitting {
  std::vector<Entrant> entrants;  // As many are seated as fit the memory, and the first always is.
  std::vector<Pairing> pairings;
  uint32_t comparisons = 1;                    // That the whole run makes.
  std::vector<std::string> crashing_programs;  // Their shapes are left out.
};
MALIBENCH_JSON(Sitting);

// A few seconds of a soak, in which the entrants take turns at the shapes that they bring.
struct Stretch {
  std::vector<Entrant> entrants;
  double seconds = 0;
  bool is_last = false;
  std::optional<double>
      cool_celsius;  // The first waits, for a bounded time, until it is this cool.
};
MALIBENCH_JSON(Stretch);

struct StretchReport {
  std::vector<std::vector<SoakPoint>> points;  // For each entrant, by the host's clock.
  // The same points' times by the driver's events. Empty for an entrant once those have failed.
  std::vector<std::vector<double>> device_times;
  bool checked = false;  // Every output was right at its end, after a launch like the timed ones.
  std::optional<Outcome> fault;  // It ends the soak.
};
MALIBENCH_JSON(StretchReport);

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

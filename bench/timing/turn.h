// One turn of the timing that is reported, run by Google Benchmark: the candidates are registered
// together, and their repetitions are interleaved at random.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/timing/launcher.h"

namespace malibench {

struct TurnEntry {
  Candidate* candidate = nullptr;
  uint32_t iterations = 1;
  uint32_t repetitions = 1;
};

// The mean times are in nanoseconds.
struct Repetition {
  uint64_t launches = 0;
  double host = 0;
  uint64_t timed = 0;  // The launches whose event times were believed.
  double device = 0;
};

// The repetitions of each entry. What a launch throws passes on.
std::vector<std::vector<Repetition>> RunTurn(Launcher& launcher,
                                             const std::vector<TurnEntry>& entries);

}  // namespace malibench

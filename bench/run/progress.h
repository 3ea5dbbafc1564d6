// The line that says what is being measured, and how long the rest should take.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/units.h"

namespace malibench {

class Progress {
 public:
  // `tasks` counts each case once for each round.
  Progress(size_t tasks, uint32_t rounds) : tasks_(tasks), rounds_(rounds) {}

  void Show(size_t done, uint32_t round, const std::string& what);

 private:
  size_t tasks_;
  uint32_t rounds_;
  size_t paced_from_ = 0;
  Stopwatch since_;
  double pace_ = 0;
  bool guessed_ = false;
};

}  // namespace malibench

// What a soak shows: for how long a case kept its full speed, and what it settled at.
#pragma once

#include <optional>
#include <string>

#include "model/results/run.h"

namespace malibench {

// Fills in the soak's answer. `first_mhz` is the GPU's clock when the case was first measured, and
// `first_time` its time then, by the soak's clock.
void JudgeSoak(Soak& soak, std::optional<double> first_time, std::optional<double> first_mhz);

void JudgeSoaks(Run& run);

// A soak as it is shown. Every percentage in the text is of the speed that `full_time` stands for.
struct SoakAccount {
  std::string text;
  double full_time = 0;
};

SoakAccount AccountOf(const Run& run, const Soak& soak);

}  // namespace malibench

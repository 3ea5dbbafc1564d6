// What a profile suggests, each with its evidence and the most that it could save.
#pragma once

#include "model/results/program_profile.h"

namespace malibench {

// Faults first, and then the largest saving. For a program with no launch, why that may be.
std::vector<std::string> ProgramAdvice(const ProgramProfile& profile);

}  // namespace malibench

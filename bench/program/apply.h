// `malibench apply`.
#pragma once

#include "bench/program/program_run.h"
#include "model/results/program_profile.h"

namespace malibench {

AppliedGroups ApplyWinners(const ProgramJob& job, const std::string& tuned);

}  // namespace malibench

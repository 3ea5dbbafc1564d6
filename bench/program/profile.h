// `malibench profile`.
#pragma once

#include "bench/program/program_run.h"
#include "model/results/program_profile.h"

namespace malibench {

// With `tuned`, the program has those winners' groups, as under `apply`.
ProgramProfile ProfileProgram(const ProgramJob& job, const std::optional<std::string>& tuned,
                              bool traces);

}  // namespace malibench

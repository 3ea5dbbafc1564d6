#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/remote/machine.h"

namespace malibench {

// Runs `job` side by side on each of `boards`. With none it runs here, and `board` is empty.
using MachineJob = std::function<ExitCode(Machine&, const std::string& board)>;
ExitCode OnEachMachine(const std::vector<std::string>& boards, const MachineJob& job);

}  // namespace malibench

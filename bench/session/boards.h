#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/transport/machine.h"

namespace malibench {

// Runs `job` side by side on each of `boards`. With none it runs here, and `board` is empty. The
// machines that run it get `variables`.
using MachineJob = std::function<ExitCode(Machine&, const std::string& board)>;
ExitCode OnEachMachine(const std::vector<std::string>& boards, const Variables& variables,
                       const MachineJob& job);

}  // namespace malibench

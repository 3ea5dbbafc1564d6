// The commands that a desk runs on a board: `agent` and `hash-of FILE`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/error.h"

namespace malibench {

// Runs the one that `arguments` name, or else `otherwise`. Prints any error, and returns the exit
// code.
int RunAgentCommandOr(const std::vector<std::string>& arguments,
                      const std::function<ExitCode()>& otherwise);

}  // namespace malibench

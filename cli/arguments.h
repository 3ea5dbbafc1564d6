#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace malibench {

// Parses the command line and does what it says. Throws Error.
ExitCode Execute(std::vector<std::string> arguments, const std::string& commit);

}  // namespace malibench

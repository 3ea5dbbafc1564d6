// One job's failure must not stop the next, so errors become exit codes that can be combined.
#pragma once

#include <functional>

#include "base/error.h"

namespace malibench {

// Prints an Error from `body`, and returns its code.
ExitCode Reporting(const std::function<ExitCode()>& body);

// The one of two codes that a script most needs to hear of.
ExitCode Worse(ExitCode a, ExitCode b);

}  // namespace malibench

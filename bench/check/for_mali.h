// `check --for` and `compile --for`: what the desk can tell of a kernel on a Mali.
#pragma once

#include "bench/check/diagnostics.h"

namespace malibench {

// Both show a diagnosis for each of a manifest's cases. `name` is as --for takes it.
ExitCode CheckForMali(const std::string& name, const Targets& targets, const Settings& settings,
                      const ShowDiagnoses& show);
ExitCode CompileForMali(const std::string& name, const Targets& targets, const Settings& settings,
                        const ShowDiagnoses& show);

}  // namespace malibench

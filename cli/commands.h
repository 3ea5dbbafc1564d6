// The commands, each in the file of its name.
#pragma once

#include <functional>

#include "bench/remote/machine.h"
#include "cli/options.h"

namespace malibench {

ExitCode RunCommand(const Options& options);  // And tune.
ExitCode DevicesCommand(const Options& options);
ExitCode ListCommand(const Options& options);
ExitCode CheckCommand(const Options& options);  // And compile.
ExitCode CompareCommand(const Options& options);
ExitCode ReportCommand(const Options& options);
ExitCode ExportCommand(const Options& options);

// Runs `job` here, or side by side on each board of --on. The host is empty for this machine.
using MachineJob = std::function<ExitCode(Machine&, const std::string& host)>;
ExitCode OnEachMachine(const Options& options, const MachineJob& job);

// Prints an Error from `body`, and returns its code.
ExitCode Reporting(const std::function<ExitCode()>& body);

// The one of two codes that a script most needs to hear of.
ExitCode Worse(ExitCode a, ExitCode b);

// Throws InputError if writing `out` could destroy one of the inputs, which may be folders.
void ProtectInputs(const std::string& out, const std::vector<std::string>& inputs);

}  // namespace malibench

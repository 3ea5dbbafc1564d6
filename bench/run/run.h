// One device's run, from the first check of its arguments to its last save.
#pragma once

#include <filesystem>
#include <string>

#include "bench/run/session.h"

namespace malibench {

struct Destination {
  std::filesystem::path path;
  bool is_folder = true;  // Then the file gets a name of its own, and never replaces another.
};

struct FinishedRun {
  Run run;
  std::filesystem::path file;
  ExitCode code = ExitCode::kOk;
};

// `run` brings the settings, the label, the version and the user's context; or all that an
// incomplete file holds, which must then be of this very device and driver. What goes wrong before
// the first case throws. After that, the run is saved and returned whatever happens.
FinishedRun RunOnDevice(Machine& machine, const FoundDevice& device, Run run,
                        const Destination& destination);

}  // namespace malibench

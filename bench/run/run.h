// One device's run, from the first check of its arguments to its last save.
#pragma once

#include <filesystem>
#include <functional>

#include "bench/run/destination.h"
#include "bench/session/session.h"

namespace malibench {

// Draws from the outcomes what is saved beside them. It is called before each save.
using Conclude = std::function<void(Run&)>;

struct FinishedRun {
  Run run;
  std::filesystem::path file;
  ExitCode code = ExitCode::kOk;
};

// `run` brings the settings, the label, the version and the user's context; or all that an
// incomplete file holds, which must then be of this very device and driver. What goes wrong before
// the first case throws. After that, the run is saved and returned whatever happens.
FinishedRun RunOnDevice(Machine& machine, const FoundDevice& device, Run run,
                        const Destination& destination, const Conclude& conclude);

}  // namespace malibench

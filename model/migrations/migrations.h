// What is done to the runs of earlier releases as they are read. No other code knows of them.
#pragma once

#include "base/json_fwd.h"
#include "model/results/run.h"

namespace malibench {

// Its files hold no questions or charts, and its cases were not timed side by side. `own` is
// the file's "malibench" object.
void UpgradeRunOfRelease01(const Json& own, Run& run);

// Neither changes a later release's run.
void UpgradeRunOfRelease02(Run& run);

}  // namespace malibench

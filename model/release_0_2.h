// What is done to a file of release 0.2, or of an earlier one, as it is read.
#pragma once

#include "model/run.h"

namespace malibench {

// It changes nothing in a later release's run.
void UpgradeRunOfRelease02(Run& run);

}  // namespace malibench

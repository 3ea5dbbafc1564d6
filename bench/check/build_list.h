// The builds of `malibench compile`.
#pragma once

#include <string>
#include <vector>

#include "kernels/plan/plan.h"
#include "model/case/selection.h"
#include "model/device/diagnosis.h"

namespace malibench {

struct ListedBuild {
  Program program;
  BuildResult
      result;  // It names the build. One that the device cannot make is unsupported already.
};

// Each kernel of the selection at each width and item count, once. With no selection, every kernel.
std::vector<ListedBuild> ListBuilds(const Selection& selection, const DeviceInfo& device);

}  // namespace malibench

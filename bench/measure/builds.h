// The builds of `malibench compile`.
#pragma once

#include <string>
#include <vector>

#include "kernels/plan/case.h"
#include "model/diagnosis.h"
#include "model/selection.h"
#include "platform/opencl/device.h"

namespace malibench {

struct BuildJob {
  Kernel kernel;
  std::string options;
  bool seed = false;  // Every short search tries it.
  bool images = false;
  decltype(Case::needs) needs;
};

// Each kernel of the selection at each width and item count, once. With no selection, every kernel.
std::vector<BuildJob> BuildJobs(const Selection& selection);

BuildResult NotBuilt(const BuildJob& job, BuildResult::Status status, const std::string& reason);
BuildResult RunBuild(Device& device, const BuildJob& job);

}  // namespace malibench

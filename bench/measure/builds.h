// The builds of `malibench compile`.
#pragma once

#include <string>
#include <vector>

#include "kernels/plan/plan.h"
#include "model/selection.h"
#include "platform/opencl/device.h"

namespace malibench {

struct BuildJob {
  Kernel kernel;
  std::string options;
  bool seed = false;  // Every short search tries it.
  bool images = false;
};

struct BuildResult {
  std::string file;
  std::string kernel;
  std::string options;
  bool seed = false;
  std::string status;  // "built", "failed" or "unsupported".
  std::string reason;
  std::optional<uint64_t> group_limit;
  std::optional<uint64_t> private_bytes;
  std::optional<double> build_seconds;
};
MALIBENCH_JSON(BuildResult);

// Each kernel of the selection at each width and item count, once. With no selection, every kernel.
std::vector<BuildJob> BuildJobs(const Selection& selection);

BuildResult NotBuilt(const BuildJob& job, const std::string& status, const std::string& reason);
BuildResult RunBuild(Device& device, const BuildJob& job);

}  // namespace malibench

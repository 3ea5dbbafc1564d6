// The builds of `malibench compile`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/protocol/messages.h"
#include "kernels/plan/case.h"
#include "model/case/selection.h"

namespace malibench {

struct ListedBuild {
  Program program;
  // It names the build. One that the device cannot make is unsupported already.
  BuildResult result;
  size_t distance = 0;  // In how many parameters it differs from its case's default.
};

// Each kernel of the selection at each width and item count, once. With no selection, every kernel.
std::vector<ListedBuild> ListBuilds(const Selection& selection, const DeviceInfo& device);

// Without its reference. Of a large space, it has each value of each parameter, near the default.
std::vector<ListedBuild> ListBuildsOf(const Case& bench_case, const DeviceInfo& device);

std::vector<ListedBuild> NearestFirst(std::vector<ListedBuild> builds);

void ShowBuilding(const ListedBuild& listed, size_t done, size_t all);
// A compiler that crashes or hangs is that build's failure.
BuildResult BuildListed(const ListedBuild& listed,
                        const std::function<BuildResult(const BuildRequest&)>& build);

}  // namespace malibench

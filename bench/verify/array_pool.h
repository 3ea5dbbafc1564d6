// Memory that the cases of one set share, so that many fit side by side: equal inputs are made
// once, and outputs, which are poisoned before each check anyway, are used in turn.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernels/plan/plan.h"
#include "platform/opencl/memory.h"

namespace malibench {

// The name under which each of the plan's arrays is shared. One that is the plan's own has none.
std::map<Array, std::string> SharedNames(const Plan& plan);

// The arrays that would be allocated for all of `plans` together.
std::vector<Array> DistinctArrays(const std::vector<Plan>& plans);

using ArrayPool = std::map<std::string, std::shared_ptr<Memory>>;

}  // namespace malibench

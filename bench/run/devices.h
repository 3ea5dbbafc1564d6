// Listing a machine's devices, and choosing among them.
#pragma once

#include <string>
#include <vector>

#include "bench/remote/machine.h"
#include "model/discovery.h"
#include "model/results.h"
#include "report/render/document.h"

namespace malibench {

Discovery DiscoverOn(Machine& machine, const Settings& settings);

// `wanted` is an index, part of a name, "gpu", "cpu", "all", or empty for the default. Throws
// InputError, or NoDeviceError with all that was tried.
std::vector<FoundDevice> ChooseDevices(const Discovery& discovery, const std::string& wanted);

Document DescribeDevices(const Discovery& discovery);
Json DevicesAsJson(const Discovery& discovery);

}  // namespace malibench

// What bounds a user's kernel: the lower of the arithmetic's peak, and of the memory's rate times
// the kernel's operations for each byte.
#pragma once

#include <optional>
#include <string>

#include "model/results/run.h"

namespace malibench {

// Absent unless the case was measured, and states its bytes and its operations.
std::optional<Placement> PlaceOnRoofline(const Run& run, const Portrait& limits,
                                         const std::string& name, const std::string& type);

// In a few sentences. The placement must be one of this run's.
std::string PlacementText(const Run& run, const Portrait& limits, const Placement& placement);

}  // namespace malibench

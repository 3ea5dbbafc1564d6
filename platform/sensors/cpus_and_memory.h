// The machine that the device is part of.
#pragma once

#include <cstdint>
#include <optional>

namespace malibench {

// Both respect a container's limit.
uint64_t HostMemoryBytes();
std::optional<uint64_t> AvailableHostMemoryBytes();

// Keeps this process, and the threads that it starts, on the fastest cluster of CPUs.
void MoveToBigCores();

}  // namespace malibench

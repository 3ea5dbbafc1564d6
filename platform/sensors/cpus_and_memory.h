// The machine that the device is part of.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace malibench {

// Both respect a container's limit.
uint64_t HostMemoryBytes();
std::optional<uint64_t> AvailableHostMemoryBytes();

// Those of `cpus` that belong to the fastest cluster among them.
std::vector<int> BigCores(const std::vector<int>& cpus);

// Keeps this process, and the threads that it starts, on the fastest cluster of CPUs.
void MoveToBigCores();

}  // namespace malibench

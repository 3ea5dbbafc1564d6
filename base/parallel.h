#pragma once

#include <cstdint>
#include <functional>

namespace malibench {

// Calls body(0) ... body(count - 1) on the cores that this process may use. The first exception
// passes on. No thread outlives the call, so the caller may fork afterwards.
void ParallelFor(uint64_t count, const std::function<void(uint64_t)>& body);

}  // namespace malibench

// Reads caches from the time of a dependent load. A level is a flat stretch of the curve that ends
// in a sharp, high step. A ramp, a creep or a small step, such as a TLB makes, is no level.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/results/portrait.h"

namespace malibench {

struct CurvePoint {
  uint64_t at = 0;
  double value = 0;
};
using Curve = std::vector<CurvePoint>;  // By rising `at`.

struct Hierarchy {
  std::vector<CacheLevel> caches;  // Up to the first that is unclear.
  bool has_every_cache = false;
  std::optional<double> memory_latency_ns;
};

// From latency against footprint. The size of cache that the driver reports serves only to tell
// whether the curve has gone far enough to reach the memory.
Hierarchy FindLevels(const Curve& latencies, std::optional<uint64_t> reported_cache_bytes);

// From the time of a pair of loads against the distance between them.
std::optional<uint64_t> FindLineBytes(const Curve& latencies);

}  // namespace malibench

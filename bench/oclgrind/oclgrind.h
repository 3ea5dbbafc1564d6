// Finding races, stray accesses, unset values and divergent barriers, within a budget of time.
#pragma once

#include "bench/oclgrind/simulator.h"
#include "model/results/oclgrind_report.h"

namespace malibench {

// For a `check` of so many cases.
inline double OclgrindSecondsOfEach(size_t cases) {
  return std::clamp(30 / static_cast<double>(cases), 0.5, 5.0);
}

// A later launch of a pipeline starts from what the earlier ones leave on `device`. Without one,
// Oclgrind must run those whole. Slow groups may take twice the seconds, and a pipeline four times.
OclgrindReport CheckWithOclgrind(Simulator& simulator, Session* device, const Case& bench_case,
                                 const Configuration& config, double seconds);

}  // namespace malibench

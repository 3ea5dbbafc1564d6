// Small plans that put a question to the driver itself.
#pragma once

#include "kernels/plan/plan.h"

namespace malibench {

// One work-item stores one word, and prints what the plan's expected_text says.
Plan PrintHello();
Plan PrintFormats();

// The even/odd row branch on a few pixels. With `print`, each row also prints the row it reads.
Plan RowBranch(Storage storage, bool print);

// Takes time in proportion to `steps`.
Plan Spin(uint32_t steps);

Plan GlobalOffset();

// Data go in through a map, through a kernel, and out through a map.
Plan MapRoundTrip(Storage storage);

struct Probe {
  std::string name;
  Plan plan;
  std::string options;
};

inline constexpr const char* kTimerProbe = "timer";

// Those of `malibench check`.
std::vector<Probe> Probes();

// The shape at which every probe runs.
inline Configuration ProbeShape() { return Shape(1, 1, 16); }

}  // namespace malibench

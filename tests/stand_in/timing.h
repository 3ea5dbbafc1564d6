// Makes kernels take the time that the simulated board gives them. Without STAND_IN_BOARD they take
// PoCL's own, as transfers always do.
//
//   STAND_IN_BOARD  steady, or a list of governor, heat, drift, wander, stalls and sensors
//   STAND_IN_SEED   for the board, which starts afresh in each process
//   STAND_IN_COSTS  milliseconds at the top clock, such as "*=3,copy=5,copy:16=2,copy:4x1x64=1":
//                   every kernel, one kernel, and one at a width or a shape. The most exact wins.
//                   A kernel with no shape is 4x1xGROUP, and the driver's choice of group is 0.
//                   "chase/step=0.01" adds that much for each of a chase's steps.
//
// A cost is for 2^14 elements, as under --size 64KiB, and a launch pays for as many as its range
// covers. The launch floor comes on top. By default a cost is 8, 6, 4, 3 and 2 ms at widths 1, 2,
// 4, 8 and 16, and 4 ms with no width. The probes are beyond "*": mark and touch cost nothing, and
// spin 1 us a step.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>

#include "CL/cl.h"

namespace stand_in {

using Stamps = std::array<cl_ulong, 4>;  // Queued, submitted, started and ended.

bool HasBoard();

// From now on real pauses are idle time, and the sensors' files are kept up to date.
void StartBoard();

struct KernelLaunch {
  std::string kernel;
  std::string build_options;
  size_t work_items;
  size_t group;
  cl_uint steps;
};

// In seconds.
double Cost(const KernelLaunch& launch);

// Calls `work`, and returns no sooner than the board would have finished.
Stamps RunOnBoard(double cost, const std::function<void()>& work);

}  // namespace stand_in

// Finding a kernel's best shape on the device at hand.
#pragma once

#include <functional>
#include <vector>

#include "kernels/plan/case.h"
#include "model/run.h"

namespace malibench {

enum class Effort : uint8_t { kGlance, kBrief, kThorough };

// Checks and times a shape. The result names the shape that really ran, whose group may be smaller.
using TimeShape = std::function<Trial(const Configuration&, Effort)>;

// Both return each shape that ran, once, the fastest first.

// From the seeds, tries a neighbour of the best so far, until `limit` shapes have been tried.
std::vector<Trial> ShortSearch(const Space& space, size_t limit, const TimeShape& time);
// Glances at every shape, and spends more time only on those that might still win.
std::vector<Trial> FullSearch(const Space& space, const TimeShape& time);

// Times a ranking again, by turns, so that one disturbed timing cannot pick the winner.
void Settle(std::vector<Trial>& ranking, const TimeShape& time);

}  // namespace malibench

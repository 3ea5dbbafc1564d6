#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace malibench {

struct Shift {
  size_t at;
  // "step" if the next two runs agree with it, "spike" if one does not, "new" if it is too soon to
  // say. A "creep" is a change that came too slowly to be a step, and ends at this point.
  std::string kind;
  double ratio;  // Against the level before it.
  size_t from;   // The last point at that level.
};

// The points at which one case's times, oldest first, leave their level by more than their noise.
std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises);

// The stretches between the steps of `shifts` that end further from their start than noise
// explains.
std::vector<Shift> FindCreeps(const std::vector<double>& times, const std::vector<double>& noises,
                              const std::vector<Shift>& shifts);

}  // namespace malibench

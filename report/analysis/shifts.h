#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace malibench {

struct Shift {
  size_t at;
  // "step" if the next two runs agree with it, "spike" if one does not, "new" if it is too soon to
  // say.
  std::string kind;
  double ratio;  // Against the level before it.
};

// The points at which one case's times, oldest first, leave their level by more than their noise.
std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises);

}  // namespace malibench

// The groups that a tuning of a capture has shown to be faster than the driver's choice.
#pragma once

#include "intercept/records.h"

namespace malibench {

struct WinningGroups {
  intercept::GroupTable table;
  std::vector<double> gains;  // One for each of its sizes.
  size_t launches_tuned = 0;
  std::vector<std::string> in_dispute;  // As in AppliedGroups.
};

// Throws InputError if the file is no tuning of a capture.
WinningGroups WinningGroupsIn(const std::string& file);

}  // namespace malibench

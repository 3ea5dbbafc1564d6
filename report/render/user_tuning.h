// The result of tuning a user's kernel.
#pragma once

#include <string>

#include "model/run.h"
#include "report/render/document.h"

namespace malibench {

// The winner and how to use it, and then the configurations that were not measured, the wrong ones
// last.
Document DescribeSearch(const Run& run, const Outcome& outcome, const SearchRecord& search);

// The last section of that. It has no lines if the outcome has no wrong configuration.
Section WrongConfigurations(const Outcome& outcome);

// The options and ranges to paste into the user's own program.
std::string UserLaunchAdvice(const Launch& launch);

}  // namespace malibench

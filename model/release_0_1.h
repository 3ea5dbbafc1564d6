// Files of release 0.1 hold only the names of their cases, and no questions or charts. All that is
// done about that is done here, as they are read.
#pragma once

#include <string>

#include "model/run.h"

namespace malibench {

CaseId ParseCaseName(const std::string& name);

// Gives the run the questions and charts that the release had for its cases.
void CompleteRunOfRelease01(Run& run);

}  // namespace malibench

// The output of `profile`, `capture` and `apply`.
#pragma once

#include "base/json.h"
#include "model/results/program_profile.h"
#include "report/text/document.h"

namespace malibench {

// "exited with code 0".
std::string DescribeEnd(int wait_status);

Document DescribeProfile(const ProgramProfile& profile);
Json ProfileAsJson(const ProgramProfile& profile);

Document DescribeCapture(const CaptureSummary& capture, size_t most_rows);
Json CaptureAsJson(const CaptureSummary& capture);

// The variables come apart, since a line of them must not be broken.
Document DescribeApplied(const AppliedGroups& applied);
std::string VariablesText(const AppliedGroups& applied);

}  // namespace malibench

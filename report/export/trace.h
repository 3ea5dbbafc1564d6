#pragma once

#include "model/results/program_profile.h"

namespace malibench {

// In the Trace Event Format, which Perfetto and chrome://tracing open.
std::string TraceOf(std::vector<TimelineSpan> timeline);

}  // namespace malibench

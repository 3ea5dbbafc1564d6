#pragma once

#include <functional>

#include "bench/session/session.h"

namespace malibench {

// Soaks the run's measured cases, for as long as its settings say. The run is complete once that
// has ended without a fault.
void RunSoak(Session& session, Run& run, const std::function<void()>& save);

}  // namespace malibench

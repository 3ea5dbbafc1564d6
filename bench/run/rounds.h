#pragma once

#include <functional>

#include "bench/session/session.h"

namespace malibench {

// Measures whatever `run` still lacks or failed at, and calls `save`, which must bring
// `run.answers` up to date, after each set of trials. It sets `run.complete`, or `run.stopped` if
// the device keeps failing. Interrupted and ConnectionLost pass through.
void RunRounds(Session& session, Run& run, const std::function<void()>& save);

}  // namespace malibench

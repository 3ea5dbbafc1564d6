// The search of a user's kernel. Each trial is its own request, so a configuration that is wrong,
// crashes or hangs costs only itself.
#pragma once

#include <functional>

#include "bench/run/session.h"
#include "kernels/plan/case.h"

namespace malibench {

// Goes on from the trials that `run` holds, and calls `save` after each. Returns false, with
// `run.stopped` set, if the device is lost.
bool TuneUserKernel(Session& session, Run& run, const Case& known,
                    const std::function<void()>& save);

}  // namespace malibench

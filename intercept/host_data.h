// The memory objects that no launch could have written yet, such as a network's weights.
#pragma once

#include "intercept/arguments.h"

namespace malibench::intercept {

void NoteCreated(cl_mem memory);

// It tells apart the launches of one kernel and range that read different data of the host's. What
// was created after the first of them is taken for a later frame's input, and does not count.
// TablesMutex must be held.
uint64_t HostDataKey(uint64_t launch_key, const Snapshot& snapshot,
                     const std::vector<ArrayPlace>& places);

// The first launch may have been a warm-up on zeros, so the next one takes its place, once.
void PassOverWarmUp(uint64_t launch_key);

}  // namespace malibench::intercept

// The launch whose output is checked vouches for the timed ones only if it is like them.
#pragma once

#include "bench/timing/samples.h"

namespace malibench {

// Poisons the outputs, launches and verifies. Throws if the output is wrong, and if the checked
// launch takes far longer than the timed ones, which then cannot have done the same work.
void CheckLikeTimed(Launcher& launcher, Candidate& candidate, const Timing& timing);

// The same with no time to hold it to.
Reading CheckOutput(Launcher& launcher, Candidate& candidate);

}  // namespace malibench

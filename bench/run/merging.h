// Taking the outcomes of a set of trials into the run.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/plan/case.h"
#include "model/case/trial.h"
#include "model/results/run.h"

namespace malibench {

// A case that was not measured in one round is not tried in the next.
bool IsDue(const Run& run, const std::string& name, uint32_t round);

// Both are measured, and have yet to be timed side by side in this round.
bool MustBeTimedTogether(const Run& run, const std::string& subject, const std::string& against,
                         uint32_t round);

// Takes the place of the case's row, or else comes where `cases` has it.
void Replace(Run& run, const Outcome& outcome, const Cases& cases);

// A case that is not due adds only its contrasts. A fault in any round takes the case's earlier
// times with it.
void Merge(Run& run, const TrialResults& results, uint32_t round, const Cases& cases);

}  // namespace malibench

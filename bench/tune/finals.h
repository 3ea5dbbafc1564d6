// Choosing the configurations that meet at the end of a search, and reading the result.
#pragma once

#include <vector>

#include "model/case/trial.h"

namespace malibench {

// The best few. The default, if it was measured, is among them.
std::vector<Configuration> FinalistsOf(const SearchRecord& search);

// `results` are the finalists', all measured. Returns the winner's, and completes `search`.
Measurement JudgeFinal(const std::vector<Configuration>& configs, const TrialResults& results,
                       SearchRecord& search);

// For a search that measured nothing.
NotMeasured WhyNoWinner(const SearchRecord& search, CheckKind check);

}  // namespace malibench

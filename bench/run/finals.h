// Choosing the configurations that meet at the end of a search, and reading the result.
#pragma once

#include <vector>

#include "model/outcome.h"

namespace malibench {

// The best few. The default, if it was measured, is among them.
std::vector<Configuration> FinalistsOf(const SearchRecord& search);

// `outcomes` are the finalists', all measured. Returns the winner's, and completes `search`.
Measurement JudgeFinal(const std::vector<Configuration>& configs,
                       const std::vector<Outcome>& outcomes, SearchRecord& search);

// For a search that measured nothing.
NotMeasured WhyNoWinner(const SearchRecord& search, const std::string& check);

}  // namespace malibench

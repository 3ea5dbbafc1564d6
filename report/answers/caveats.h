// What must be said beside an answer's sentence, or in its place.
#pragma once

#include <string>
#include <vector>

#include "model/results/run.h"

namespace malibench {

// " (likely 14× to 20×)", to follow a decided ratio whose interval is wide, or else nothing.
std::string IntervalText(const Answer& answer);

// Sentences to follow a decided answer or a figure, each after a space: its noise, the cache, the
// launch floor and throttling.
std::string Caveats(const Run& run, const Question& question, const Answer& answer);

// The same in a few words each, for a figure that stands without a sentence.
std::vector<std::string> FigureRemarks(const Measurement& measured);

// For a case's cost against its baseline. Beside those of both sides, it says if the run could not
// rank the case against another with that baseline, since two bare costs would seem to.
std::vector<std::string> CostRemarks(const Run& run, const Answer& answer);

// The question, what is known of it, and what would settle it.
std::string OpenText(const Run& run, const Question& question, const Answer& answer);

}  // namespace malibench

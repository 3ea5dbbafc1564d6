// What must be said beside an answer's sentence, or in its place.
#pragma once

#include <string>

#include "model/run.h"

namespace malibench {

// Sentences to follow a decided answer or a figure, each after a space: a wide interval, the
// cache, the launch floor and throttling.
std::string Caveats(const Run& run, const Question& question, const Answer& answer);

// The question, what is known of it, and what would settle it.
std::string OpenText(const Run& run, const Question& question, const Answer& answer);

}  // namespace malibench

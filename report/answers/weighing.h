// Whether one case costs more than another, as far as the evidence goes.
#pragma once

#include <string>

#include "model/results/run.h"

namespace malibench {

// The answer has no text yet. It is open unless both cases were measured, and side by side.
Answer Weigh(const Run& run, const Question& question, const std::string& subject,
             const std::string& against);

// The two differ in little but their launches, so that they can say nothing of the memory.
bool IsHiddenByLaunches(const Run& run, const Question& question, const Answer& answer);

// Other programs took so much of a processor that the subject's work-items seldom ran at once.
bool LackedCores(const Run& run, const Question& question, const Answer& answer);

}  // namespace malibench

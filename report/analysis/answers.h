// Answers to the questions that a run carries.
#pragma once

#include <string>
#include <vector>

#include "model/run.h"

namespace malibench {

// One for each question whose cases were measured. What noise or throttling could explain is open.
std::vector<Answer> Answers(const Run& run);

// The text of those that say something.
std::vector<std::string> Findings(const Run& run);

}  // namespace malibench

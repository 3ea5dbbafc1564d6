// Answers to the questions that a run carries.
#pragma once

#include <string>
#include <vector>

#include "model/run.h"

namespace malibench {

// One for each comparison whose two sides were measured.
std::vector<Answer> Answers(const Run& run);

// The run's figures, and the text of the answers that are decided.
std::vector<std::string> Findings(const Run& run);

// The text of the open answers, and the case to add for each question that has only one side.
std::vector<std::string> OpenQuestions(const Run& run);

}  // namespace malibench

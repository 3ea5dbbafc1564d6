// Answers to the questions that a run carries.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.h"

namespace malibench {

// One for each comparison whose two sides were measured.
std::vector<Answer> Answers(const Run& run);

// The run's figures, and the text of the answers that are decided.
std::vector<std::string> Findings(const Run& run);
std::optional<std::string> FindingFor(const Run& run, const Question& question);

// The figure or the answer, open or not, to one of the run's questions.
std::optional<std::string> AnswerText(const Run& run, const Question& question);

// Absent unless the run's branches show it clearly.
std::optional<uint32_t> MeasuredLockStepWidth(const Run& run);

// The text of the open answers, and the case to add for each question that has only one side.
std::vector<std::string> OpenQuestions(const Run& run);

}  // namespace malibench

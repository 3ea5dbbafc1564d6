// Answers to the questions that a run carries.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/results/run.h"

namespace malibench {

// One for each comparison whose two sides were measured.
std::vector<Answer> Answers(const Run& run);

// What a run says to one question. The terminal and the page both show these, word for word.
struct Statement {
  enum Kind : uint8_t {
    kFinding,    // A figure, or a comparison that is decided.
    kOpen,       // What is known, and what would settle it.
    kLacksCase,  // Only one side was selected.
  };

  Kind kind;
  std::string question;
  std::string topic;  // The heading that it stands under.
  std::string text;
  std::vector<std::string> cases;  // Those of the question that the run measured.
  std::string lacking;             // The case to add.
  std::string figure_of;           // For a figure, the case that it is of.
  bool headline = false;           // A tile or the table of devices has its figure too.
};

std::vector<Statement> StatementsOf(const Run& run);

// The texts of those that are findings, and of the rest.
std::vector<std::string> Findings(const Run& run);
std::vector<std::string> OpenQuestions(const Run& run);

// The figure or the answer, open or not, to one of the run's questions.
std::optional<std::string> AnswerText(const Run& run, const Question& question);

// Absent unless the run's branches show it clearly.
std::optional<uint32_t> MeasuredLockStepWidth(const Run& run);

}  // namespace malibench

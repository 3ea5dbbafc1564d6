#pragma once

#include "model/case/selection.h"
#include "model/results/run.h"

namespace malibench {

// An object for each selected case, with at least its "name". Throws InputError.
Json ListCases(const Selection& selection);

// An object for each question that the selection touches, with its "question" and all the "cases"
// that it needs. An empty selection stands for every case. Throws InputError.
Json ListQuestions(Selection selection);

// The file keeps the cases that were not measured apart. This puts them back where they are listed.
void RestoreListedOrder(Run& run);

// The name of every built-in case, and of those that the selection itself describes.
std::vector<std::string> CaseNames(const Selection& selection);
// The same for a saved run, whose manifest may be gone.
std::vector<std::string> CaseNames(const Run& run);

}  // namespace malibench

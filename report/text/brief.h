// The quick suite's answers, without its table.
#pragma once

#include <string>

#include "model/results/run.h"
#include "report/text/document.h"

namespace malibench {

// Whether it is the plain quick suite. Whoever chooses cases, or asks for energy, wants each row.
bool IsPlainQuickSuite(const Settings& settings);

// The device, the answers, the faults, and a line each for the open questions and for the table,
// which is in `file`. It is at most 60 lines of text: what does not fit is counted.
Document SummariseBriefly(const Run& run, const std::string& file);

}  // namespace malibench

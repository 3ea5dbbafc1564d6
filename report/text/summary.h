// One run, as the terminal shows it.
#pragma once

#include <string>

#include "model/results/run.h"
#include "report/text/document.h"

namespace malibench {

// The device, a table by family, whatever went wrong, the findings, and the portrait last. Unless
// every case is wanted, the portrait leaves the points of its curves out of the table.
Document Summarise(const Run& run, bool every_case = false);

// A section for each topic, in the order in which the run first raises them.
Document FindingsByTopic(const Run& run);

// The device, its driver, the board and the run's warnings.
Section Heading(const Run& run);

// Lines such as "gpu 600 of 600 MHz (performance)".
std::vector<std::string> DescribeBoard(const BoardState& board);

// "wrong result", "failed" or "unsupported".
const char* StatusWords(NotMeasured::Status status);

// A line for each case that is wrong or failed, and one if the run is incomplete.
std::vector<std::string> Problems(const Run& run);

}  // namespace malibench

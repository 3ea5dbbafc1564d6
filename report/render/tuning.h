// What a search found, for the terminal and for the page.
#pragma once

#include <string>

#include "model/run.h"
#include "report/render/document.h"

namespace malibench {

// For each case of a tuning run: the winner, its ties, its gain, and how to build and launch it.
Document SummariseTuning(const Run& run);

std::string LaunchAdvice(const Launch& launch);

}  // namespace malibench

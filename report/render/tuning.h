// What a search found, for the terminal and for the page.
#pragma once

#include <optional>
#include <string>

#include "model/run.h"
#include "report/render/document.h"

namespace malibench {

// The winner, its ties, its gain, and how to build and launch it. Empty if there was no choice.
Document DescribeTuning(const Run& run, const Outcome& outcome);

// That for each case of a tuning run.
Document SummariseTuning(const Run& run);

// What a measured case's search found of a configuration, against the one that it chose.
struct ConfigurationCost {
  std::optional<double> ratio;
  std::string text;  // The ratio, or why there is none: "not tried" or "wrong result", say.
  bool tried = true;
};

ConfigurationCost CostOfConfiguration(const Outcome& outcome, const Configuration& config);

std::string LaunchAdvice(const Launch& launch);

}  // namespace malibench

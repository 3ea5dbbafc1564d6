// What a search gained over a user's default configuration.
#pragma once

#include <optional>
#include <string>

#include "model/results/run.h"

namespace malibench {

// Nothing, unless the search is finished, its default was measured, and another won.
std::optional<Answer> TuningGain(const Run& run, const Question& question);

// The configuration by name, without the parameters that have one value in every trial.
std::string VariedText(const SearchRecord& search, const Configuration& config);

}  // namespace malibench

// The results file: strict Google Benchmark JSON, with a "malibench" object beside it.
// docs/results.schema.json describes it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "model/results/run.h"

namespace malibench {

inline constexpr int kResultsFormat = 1;

// One row to a line, so that the file reads and diffs well.
std::string ResultsText(const Run& run);

// Throws InputError.
Run ReadResults(const std::filesystem::path& file);

// Visits each results file named, and each in the folders named and those beneath. A bad file in a
// folder is skipped with a warning on stderr.
void ForEachResults(const std::vector<std::string>& paths,
                    const std::function<void(const std::filesystem::path&, Run)>& visit);

}  // namespace malibench

// Results in the forms that other tools take. Both throw InputError.
#pragma once

#include <string>
#include <vector>

namespace malibench {

// A row for each case of each run.
std::string ExportCsv(const std::vector<std::string>& paths);

// Google Benchmark JSON with a row for each round. The files must be of one device.
std::string ExportRounds(const std::vector<std::string>& paths);

}  // namespace malibench

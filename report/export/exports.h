// Results in the forms that other tools take. All throw InputError.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace malibench {

// A row for each case of each run.
std::string ExportCsv(const std::vector<std::string>& paths);

// Google Benchmark JSON with a row for each round. The files must be of one device. It may be
// a hundred times their size, so it is written in pieces, once all of them have been read.
void ExportRounds(const std::vector<std::string>& paths,
                  const std::function<void(std::string_view)>& write);

// JUnit's XML, with a suite for each run. Those failures are skipped that the run expected.
std::string ExportJunit(const std::vector<std::string>& paths);

}  // namespace malibench

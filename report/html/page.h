#pragma once

#include <string>
#include <vector>

namespace malibench {

// One self-contained HTML page for these results files and folders. Throws InputError.
std::string ReportPage(const std::vector<std::string>& paths);

}  // namespace malibench

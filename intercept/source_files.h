#pragma once

#include "intercept/records.h"

namespace malibench::intercept {

// The source, and the headers that it names and that can be found. A capture stores each.
std::vector<SourceFile> SourceFilesOf(const std::string& source, std::string options);

}  // namespace malibench::intercept

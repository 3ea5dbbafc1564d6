#pragma once

#include <string_view>

namespace malibench {

// A file of page/, or of Chart.js, embedded at build time.
std::string_view PageFile(std::string_view file_name);

}  // namespace malibench

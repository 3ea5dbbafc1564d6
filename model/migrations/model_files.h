#pragma once

#include <string_view>

namespace malibench {

// A JSON file of this folder, embedded at build time.
std::string_view ModelFile(std::string_view file_name);

}  // namespace malibench

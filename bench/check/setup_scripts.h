#pragma once

#include <string_view>

namespace malibench {

// The text of a file of toolchains/setup.
std::string_view SetupScript(std::string_view file_name);

}  // namespace malibench

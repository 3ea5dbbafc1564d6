#pragma once

#include <string_view>

namespace malibench {

// The text of a .cl file anywhere under this folder, by its own name, embedded at build time.
std::string_view KernelFile(std::string_view file_name);

}  // namespace malibench

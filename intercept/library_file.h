#pragma once

#include <string_view>

namespace malibench {

// The bytes of "libmalibench-intercept.so".
std::string_view InterceptFile(std::string_view file_name);

}  // namespace malibench

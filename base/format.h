// fmt::format, compiled once. The library is header-only here, so that it cross-compiles, and a
// direct call would add seconds to the build of every file.
#pragma once

#include <string>

// GCC 14 wrongly finds an overrun in the library's big integers.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#include "fmt/format.h"
#pragma GCC diagnostic pop

namespace malibench {

std::string FormatArguments(fmt::string_view text, fmt::format_args arguments);

template <typename... Arguments>
std::string Format(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  return FormatArguments(text, fmt::make_format_args(arguments...));
}

}  // namespace malibench

// What is wrong with a JSON text, in its author's terms. The text is UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace malibench {

// What one pass over the text shows, before the parser spends memory on it.
struct JsonOutline {
  size_t end = std::string_view::npos;  // Just past the first whole array or object.
  std::optional<std::string> repeat;    // Describes a key that one object has twice.
};

// Throws InputError if the text is past the limits on nesting or on values.
JsonOutline OutlineJson(std::string_view text);

// `at` is the offset at which the parser stopped, and `complaint` what it said.
std::string DescribeJsonFault(std::string_view text, const JsonOutline& outline, size_t at,
                              std::string_view complaint);

}  // namespace malibench

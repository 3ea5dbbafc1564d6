// A C compiler's options and directives.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace malibench {

// "-D A=1" is one word, "-DA=1", and likewise -I with its folder. Quotes hold a word together.
std::vector<std::string> OptionWords(const std::string& options);

// The folders of -I options, which are taken out of `options`: a board has no such folders.
std::vector<std::string> TakeIncludeFolders(std::string& options);

// What follows `#word`, if the line is that directive.
std::optional<std::string_view> Directive(std::string_view line, std::string_view word);
// The name within "..." or <...>.
std::optional<std::string_view> HeaderName(std::string_view target);
// What an #include has: a name with its "..." or <...>, or a macro's.
std::optional<std::string_view> IncludedWord(std::string_view line);
std::optional<std::string_view> IncludedName(std::string_view line);

}  // namespace malibench

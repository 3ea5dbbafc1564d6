// A source as words and marks, without a compiler.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace malibench::manifest {

using Tokens = std::vector<std::string>;

// Without comments. A directive ends with a token "\n".
Tokens TokensOf(const std::string& source);

// Empty past the end.
const std::string& TokenAt(const Tokens& tokens, size_t place);

bool IsAmong(const std::string& token, std::initializer_list<std::string_view> choices);

// The place after the mark that closes the one at `open`.
size_t PastClose(const Tokens& tokens, size_t open);

}  // namespace malibench::manifest

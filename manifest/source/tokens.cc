#include "manifest/source/tokens.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/lists.h"
#include "manifest/source/source.h"

namespace malibench::manifest {

Tokens TokensOf(const std::string& source) {
  const auto in_word = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  const std::string code = WithoutComments(source);
  Tokens tokens;
  bool in_directive = false;
  for (size_t at = 0, end = 0; at < code.size(); at = end) {
    end = at + 1;
    while (in_word(code[at]) && end < code.size() && in_word(code[end])) ++end;
    if (code[at] == '"' || code[at] == '\'') {
      while (end < code.size() && code[end] != code[at] && code[end] != '\n')
        end += code[end] == '\\' ? 2 : 1;
      end = std::min(end < code.size() && code[end] == '\n' ? end : end + 1, code.size());
    }
    if (code[at] == '\\') end = std::min(code.find('\n', at), code.size() - 1) + 1;
    in_directive = in_directive || code[at] == '#';
    const bool ends_directive = code[at] == '\n' && std::exchange(in_directive, false);
    if (ends_directive ||
        (code[at] != '\\' && std::isspace(static_cast<unsigned char>(code[at])) == 0))
      tokens.push_back(code.substr(at, end - at));
  }
  return tokens;
}

const std::string& TokenAt(const Tokens& tokens, size_t place) {
  static const std::string kNone;
  return place < tokens.size() ? tokens[place] : kNone;
}

bool IsAmong(const std::string& token, std::initializer_list<std::string_view> choices) {
  return Has(choices, token);
}

size_t PastClose(const Tokens& tokens, size_t open) {
  int depth = 0;
  do {
    const std::string& token = TokenAt(tokens, open++);
    depth += token == "(" || token == "[" || token == "{"   ? 1
             : token == ")" || token == "]" || token == "}" ? -1
                                                            : 0;
  } while (depth > 0 && open < tokens.size());
  return open;
}

}  // namespace malibench::manifest

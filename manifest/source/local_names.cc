#include "manifest/source/local_names.h"

#include <algorithm>

#include "base/lists.h"
#include "manifest/source/tokens.h"

namespace malibench::manifest {

std::vector<std::string> LocalNames(const std::string& source) {
  const Tokens tokens = TokensOf(source);
  std::vector<std::string> names;
  for (size_t start = 0; start < tokens.size(); ++start) {
    if (!IsAmong(tokens[start], {"local", "__local"})) continue;
    for (size_t at = start + 1; at < tokens.size();) {
      while (at < tokens.size() && !IsAmong(tokens[at], {"[", ",", ";", "=", "(", ")", "\n"})) ++at;
      if (tokens[at - 1] != "*") AddOnce(names, tokens[at - 1]);
      while (TokenAt(tokens, at) == "[") at = PastClose(tokens, at);
      // After a comma comes another name of this declaration, or another parameter's type.
      if (TokenAt(tokens, at) != "," || !IsAmong(TokenAt(tokens, at + 2), {"[", ",", ";"})) break;
      ++at;
    }
  }
  return names;
}

std::string NameAccessedAt(const std::string& line, size_t column,
                           const std::vector<std::string>& names) {
  const size_t cut = std::min(std::max<size_t>(column, 1) - 1, line.size());
  const Tokens after = TokensOf(line.substr(cut));
  if (Has(names, TokenAt(after, 0))) return after[0];
  const Tokens before = TokenAt(after, 1) == "(" ? Tokens() : TokensOf(line.substr(0, cut));
  int depth = 0;
  for (size_t at = before.size(); at-- > 0 && before[at] != ";";) {
    depth += before[at] == "]" ? 1 : before[at] == "[" ? -1 : 0;
    if (depth <= 0 && Has(names, before[at])) return before[at];
  }
  const auto next =
      std::find_first_of(after.begin(), std::ranges::find(after, ";"), names.begin(), names.end());
  return next != after.end() && *next != ";" ? *next : "";
}

}  // namespace malibench::manifest

#include "kernels/manifest/kernel_text.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/text.h"
#include "kernels/manifest/expression.h"
#include "kernels/manifest/source.h"

namespace malibench::manifest {
namespace {

// Words, and single marks. A directive becomes "#", its words, and "\n".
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
    if (code[at] == '"') end = std::min(code.find_first_of("\"\n", end), code.size() - 1) + 1;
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

// The place after the mark that closes the one at `open`.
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

// What lies between the commas, within the brackets that open here.
std::vector<Tokens> ListAt(const Tokens& tokens, size_t open) {
  std::vector<Tokens> items(1);
  for (size_t i = open + 1, end = PastClose(tokens, open); i + 1 < end; ++i) {
    if (tokens[i] == ",") {
      items.emplace_back();
    } else {
      items.back().push_back(tokens[i]);
    }
  }
  return items;
}

std::optional<KernelParameter> ParameterIn(const Tokens& tokens) {
  KernelParameter parameter{.space = "private"};
  std::vector<std::string> words;
  bool pointer = false;
  for (const std::string& token : tokens) {
    const std::string word = token.starts_with("__") ? token.substr(2) : token;
    if (word == "global" || word == "local" || word == "constant") {
      parameter.space = word;
    } else if (word == "*" || word == "[") {
      pointer = true;
    } else if (word == "const" || word == "read_only" || word == "write_only") {
      parameter.write_only = parameter.write_only || word == "write_only";
      parameter.read_only = parameter.read_only || (word != "write_only" && !pointer);
    } else if (word != "]" && word != "private" && word != "volatile" && word != "read_write" &&
               !word.starts_with("restrict")) {
      if (!IsIdentifier(word)) return std::nullopt;
      words.push_back(token);
    }
  }
  if (words.size() < 2 || (words.size() > 2 && words[0] != "unsigned") ||
      pointer == (parameter.space == "private"))
    return std::nullopt;
  parameter.name = words.back();
  parameter.type = Join({words.begin(), words.end() - 1}, " ") + (pointer ? "*" : "");
  parameter.read_only = parameter.read_only || parameter.space == "constant";
  return parameter;
}

std::optional<Signature> SignatureAt(const Tokens& tokens, size_t open) {
  Signature signature;
  for (const Tokens& item : ListAt(tokens, open)) {
    if (item.empty() || item == Tokens{"void"}) continue;
    const auto parameter = ParameterIn(item);
    if (!parameter) return std::nullopt;
    signature.push_back(*parameter);
  }
  return signature;
}

// `start` is the place of the word "kernel".
std::optional<KernelText> KernelAt(const Tokens& tokens, size_t start) {
  KernelText kernel;
  size_t at = start + 1;
  for (; TokenAt(tokens, at) == "void" || TokenAt(tokens, at) == "__attribute__"; ++at) {
    if (tokens[at] == "void") continue;
    if (TokenAt(tokens, at + 3) == "reqd_work_group_size") {
      for (const Tokens& side : ListAt(tokens, at + 4))
        kernel.required_group.push_back(Join(side, ""));
    }
    at = PastClose(tokens, at + 1) - 1;
  }
  // A directive between the two words, as around an attribute, hides only that attribute.
  if (TokenAt(tokens, at) == "#") {
    at = std::find(tokens.begin() + static_cast<std::ptrdiff_t>(at), tokens.end(), "void") -
         tokens.begin() + 1;
  }
  if (!IsIdentifier(TokenAt(tokens, at)) || TokenAt(tokens, at + 1) != "(") return std::nullopt;
  kernel.name = tokens[at];
  kernel.signature = SignatureAt(tokens, at + 1);
  size_t open = PastClose(tokens, at + 1);
  while (open < tokens.size() && tokens[open] != "{" && tokens[open] != ";") ++open;
  if (TokenAt(tokens, open) != "{") return std::nullopt;
  kernel.body.assign(tokens.begin() + static_cast<std::ptrdiff_t>(open),
                     tokens.begin() + static_cast<std::ptrdiff_t>(PastClose(tokens, open)));
  return kernel;
}

bool IsOpenClsOwn(const std::string& name) {
  const auto starts = {"CL_", "CLK_", "FLT_", "DBL_", "HALF_", "M_", "FP_", "HUGE_VAL", "__"};
  const auto limits = {"CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG"};
  return name == "INFINITY" || name == "NAN" || name == "MAXFLOAT" || name == "NULL" ||
         std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); }) ||
         std::ranges::any_of(limits, [&](const std::string& type) {
           return name == type + "_MAX" || name == type + "_MIN";
         });
}

// What a macro defines, and what looks like a declaration.
std::set<std::string> DefinedNames(const Tokens& tokens) {
  std::set<std::string> names;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const std::string& before = tokens[i - 1];
    const bool pointer = before == "*" && i > 1 && DataTypeNamed(tokens[i - 2]);
    const bool assigned = TokenAt(tokens, i + 1) == "=" && TokenAt(tokens, i + 2) != "=";
    if (before == "define" || DataTypeNamed(before) || pointer || assigned) names.insert(tokens[i]);
    if (before != "define" || TokenAt(tokens, i + 1) != "(") continue;
    for (const Tokens& item : ListAt(tokens, i + 1)) {
      if (item.size() == 1) names.insert(item[0]);
    }
  }
  return names;
}

}  // namespace

std::vector<KernelText> KernelsInText(const std::string& source) {
  const Tokens tokens = TokensOf(source);
  std::vector<KernelText> kernels;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto kernel =
        tokens[i] == "kernel" || tokens[i] == "__kernel" ? KernelAt(tokens, i) : std::nullopt;
    if (kernel && std::ranges::find(kernels, kernel->name, &KernelText::name) == kernels.end())
      kernels.push_back(*kernel);
  }
  return kernels;
}

uint32_t DimensionsOf(const KernelText& kernel) {
  uint32_t dimensions = 1;
  for (size_t i = 0; i < kernel.body.size(); ++i) {
    const std::string& axis = TokenAt(kernel.body, i + 2);
    if (kernel.body[i].starts_with("get_") && (axis == "1" || axis == "2"))
      dimensions = std::max(dimensions, axis == "1" ? 2U : 3U);
  }
  return dimensions;
}

Usage UsageOf(const KernelText& kernel, const std::string& pointer) {
  const Tokens& body = kernel.body;
  Usage usage;
  for (size_t i = 2; i < body.size(); ++i) {
    if (body[i] != pointer) continue;
    const auto call = std::find_if(
        body.rend() - static_cast<std::ptrdiff_t>(i), body.rend(), [](const std::string& token) {
          return token == ";" || token.starts_with("atom") || token.starts_with("vload") ||
                 token.starts_with("vstore");
        });
    const std::string caller = call != body.rend() ? *call : "";
    const bool indexed = TokenAt(body, i + 1) == "[";
    size_t after = indexed ? PastClose(body, i + 1) : i + 1;
    while (TokenAt(body, after) == ".") after += 2;
    const std::string next = TokenAt(body, after) + TokenAt(body, after + 1);
    const bool updated =
        next == "++" || next == "--" ||
        (next.size() == 2 && next[1] == '=' && Contains("+-*/%&|^", next.substr(0, 1))) ||
        (caller.starts_with("atom") && (!indexed || body[i - 1] == "&"));
    const bool stored =
        indexed ? next.starts_with('=') && next != "==" : !caller.starts_with("vload");
    usage.written = usage.written || updated || stored;
    usage.read = usage.read || updated || !stored;
  }
  return usage;
}

std::vector<std::pair<std::string, std::string>> OpenMacros(const std::string& source,
                                                            const KernelText& kernel) {
  const Tokens tokens = TokensOf(source);
  std::set<std::string> known = DefinedNames(tokens);
  for (const KernelParameter& parameter : kernel.signature.value_or(Signature()))
    known.insert(parameter.name);
  std::vector<std::pair<std::string, std::string>> macros;
  Tokens used = kernel.body;
  used.insert(used.end(), kernel.required_group.begin(), kernel.required_group.end());
  for (size_t i = 0; i + 7 < tokens.size(); ++i) {
    if (tokens[i] == "ifndef" && tokens[i + 4] == "define" && tokens[i + 5] == tokens[i + 1] &&
        ParseCount(tokens[i + 6]) && tokens[i + 7] == "\n")
      macros.emplace_back(tokens[i + 1], tokens[i + 6]);
    // A macro that the body uses may need others.
    if (tokens[i] != "define" || std::ranges::find(kernel.body, tokens[i + 1]) == kernel.body.end())
      continue;
    for (size_t at = i + 2; at < tokens.size() && tokens[at] != "\n"; ++at)
      used.push_back(tokens[at]);
  }
  for (size_t i = 1; i < used.size(); ++i) {
    const std::string& name = used[i];
    const bool capitals = std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
    const bool tested = used[i - 1] == "ifdef" || used[i - 1] == "ifndef" ||
                        used[i - 1] == "defined" || (i > 1 && used[i - 2] == "defined");
    if (IsIdentifier(name) && capitals && !IsOpenClsOwn(name) && known.insert(name).second &&
        !tested && used[i - 1] != ".")
      macros.emplace_back(name, "");
  }
  return macros;
}

}  // namespace malibench::manifest

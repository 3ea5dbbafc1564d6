#include "manifest/source/kernel_text.h"

#include <algorithm>
#include <set>

#include "base/compiler_text.h"
#include "base/lists.h"
#include "base/text.h"
#include "manifest/expression/expression.h"
#include "manifest/source/source.h"

namespace malibench::manifest {
namespace {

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
               word != "restrict" && word != "restrict__") {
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

// From the attributes of the declaration whose name is at `name`, on either side of "kernel".
std::vector<std::string> RequiredGroup(const Tokens& tokens, size_t name) {
  std::vector<std::string> sides;
  for (size_t at = name; at > 0 && sides.empty(); --at) {
    if (IsAmong(tokens[at], {";", "}", "define"})) break;
    if (tokens[at] != "reqd_work_group_size") continue;
    for (const Tokens& side : ListAt(tokens, at + 1)) sides.push_back(Join(side, " "));
  }
  return sides;
}

// `start` is the place of the word "kernel".
std::optional<KernelText> KernelAt(const Tokens& tokens, size_t start) {
  KernelText kernel;
  size_t at = start + 1;
  while (IsAmong(TokenAt(tokens, at), {"void", "__attribute__"}))
    at = tokens[at] == "void" ? at + 1 : PastClose(tokens, at + 1);
  // A directive between the two words, as around an attribute, hides only that attribute.
  if (TokenAt(tokens, at) == "#") {
    at = std::find(tokens.begin() + static_cast<std::ptrdiff_t>(at), tokens.end(), "void") -
         tokens.begin() + 1;
  }
  if (!IsIdentifier(TokenAt(tokens, at)) || TokenAt(tokens, at + 1) != "(") return std::nullopt;
  kernel.name = tokens[at];
  kernel.required_group = RequiredGroup(tokens, at);
  kernel.signature = SignatureAt(tokens, at + 1);
  size_t open = PastClose(tokens, at + 1);
  while (open < tokens.size() && tokens[open] != "{" && tokens[open] != ";") ++open;
  if (TokenAt(tokens, open) != "{") return std::nullopt;
  kernel.body.assign(tokens.begin() + static_cast<std::ptrdiff_t>(open),
                     tokens.begin() + static_cast<std::ptrdiff_t>(PastClose(tokens, open)));
  return kernel;
}

bool IsOpenClsOwn(const std::string& name) {
  const auto starts = {"CL_",   "cl_", "CLK_", "FLT_",     "DBL_",
                       "HALF_", "M_",  "FP_",  "HUGE_VAL", "__"};
  const auto limits = {"CHAR", "SCHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG"};
  return IsAmong(name,
                 {"INFINITY", "NAN", "MAXFLOAT", "NULL", "CHAR_BIT", "true", "false", "defined"}) ||
         DataTypeNamed(name) ||
         std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); }) ||
         std::ranges::any_of(limits, [&](const std::string& type) {
           return name == type + "_MAX" || name == type + "_MIN";
         });
}

bool IsInCapitals(const std::string& name) {
  return std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

// What a macro defines, and what looks like a declaration.
std::set<std::string> DefinedNames(const Tokens& tokens) {
  std::set<std::string> names;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const std::string& before = tokens[i - 1];
    const bool pointer = before == "*" && i > 1 && DataTypeNamed(tokens[i - 2]);
    const bool assigned = TokenAt(tokens, i + 1) == "=" && TokenAt(tokens, i + 2) != "=";
    const std::string& after = TokenAt(tokens, i + 1);
    const bool follows_type =
        IsIdentifier(before) &&
        !IsAmong(before, {"return", "else", "const", "global", "__global", "local", "__local"});
    const bool listed = !IsInCapitals(tokens[i]) && IsAmong(before, {",", "{"});
    const bool declared =
        (follows_type || listed || before == "}") && IsAmong(after, {";", ",", "[", ")", "}"});
    if (before == "define" || DataTypeNamed(before) || pointer || assigned || declared)
      names.insert(tokens[i]);
    if (before != "define" || TokenAt(tokens, i + 1) != "(") continue;
    for (const Tokens& item : ListAt(tokens, i + 1)) {
      if (item.size() == 1) names.insert(item[0]);
    }
  }
  return names;
}

// The tokens from `start` to the end of its directive.
void AppendLine(const Tokens& tokens, size_t start, Tokens& line) {
  for (size_t at = start; at < tokens.size() && tokens[at] != "\n"; ++at)
    line.push_back(tokens[at]);
  line.emplace_back("\n");
}

// Only capitals set a macro apart from a word of the language, so any other must be an operand.
bool MayBeMacro(const Tokens& tokens, size_t place) {
  const std::string& name = tokens[place];
  const std::string& before = TokenAt(tokens, place - 1);
  const std::string& earlier = TokenAt(tokens, place - 2);
  const std::string& after = TokenAt(tokens, place + 1);
  const bool member = before == "." || earlier + before == "->";
  const bool pasted = before == "#" || after + TokenAt(tokens, place + 2) == "##";
  const bool optional = before == "defined" || earlier + before == "defined(";
  if (!IsIdentifier(name) || member || pasted || optional || after == "(" || IsOpenClsOwn(name))
    return false;
  const auto is_one_of = [](const std::string& token, std::string_view marks) {
    return token.size() == 1 && Contains(marks, token);
  };
  return IsInCapitals(name) || IsAmong(before, {"if", "elif"}) || is_one_of(after, "/%") ||
         (is_one_of(before, "+-*/%<>=[") && is_one_of(after, "+-*<>;)],")) ||
         (before == "(" && is_one_of(after, "+-<>"));
}

bool IsUsedAsType(const Tokens& tokens, const std::string& name) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == name &&
        (IsIdentifier(TokenAt(tokens, i + 1)) || TokenAt(tokens, i - 2) == "sizeof" ||
         TokenAt(tokens, i + 1) + TokenAt(tokens, i + 2) == "*)"))
      return true;
  }
  return false;
}

}  // namespace

bool CastsTo(const std::string& source, const std::string& options, const std::string& pointer,
             const std::string& scalar) {
  const auto is_it = [&](const std::string& type) {
    return type.substr(0, type.find_last_not_of("0123456789") + 1) == scalar;
  };
  std::set<std::string> macros;
  for (const std::string& word : OptionWords(options)) {
    const size_t equals = word.find('=');
    if (word.starts_with("-D") && equals != std::string::npos && is_it(word.substr(equals + 1)))
      macros.insert(word.substr(2, equals - 2));
  }
  const Tokens tokens = TokensOf(source);
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool is_cast = TokenAt(tokens, i + 1) == "*" && TokenAt(tokens, i + 2) == ")";
    const std::string& operand = TokenAt(tokens, TokenAt(tokens, i + 3) == "(" ? i + 4 : i + 3);
    if (is_cast && operand == pointer && (is_it(tokens[i]) || macros.contains(tokens[i])))
      return true;
  }
  return false;
}

std::vector<KernelText> KernelsInText(const std::string& source) {
  const Tokens tokens = TokensOf(source);
  std::vector<KernelText> kernels;
  bool in_directive = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    in_directive = tokens[i] == "#" || (in_directive && tokens[i] != "\n");
    if (in_directive || !IsAmong(tokens[i], {"kernel", "__kernel"})) continue;
    const auto kernel = KernelAt(tokens, i);
    if (!kernel) continue;
    const auto twin = std::ranges::find(kernels, kernel->name, &KernelText::name);
    if (twin == kernels.end()) {
      kernels.push_back(*kernel);
    } else if (twin->signature != kernel->signature) {
      twin->signature.reset();
    }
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
  for (size_t i = 1; i < body.size(); ++i) {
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

std::string GroupSideOf(const KernelText& kernel, size_t dimension) {
  const std::string axis = std::to_string(dimension);
  const Tokens start = {"get_group_id", "(", axis, ")", "*"};
  const size_t at = std::ranges::search(kernel.body, start).end() - kernel.body.begin();
  return TokenAt(kernel.body, at + 2) == "get_local_id" ? kernel.body[at] : "";
}

std::vector<Macro> FixedMacros(const std::string& source) {
  const Tokens tokens = TokensOf(source + "\n");
  std::vector<Macro> macros;
  for (size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i] == "define" && ParseCount(tokens[i + 2]) && tokens[i + 3] == "\n")
      macros.push_back({tokens[i + 1], tokens[i + 2]});
  }
  return macros;
}

std::vector<Macro> OpenMacros(const std::string& source, const KernelText& kernel) {
  const Tokens tokens = TokensOf(source + "\n");
  std::set<std::string> known = DefinedNames(tokens);
  for (const KernelParameter& parameter : kernel.signature.value_or(Signature()))
    known.insert(parameter.name);
  std::vector<Macro> macros;
  Tokens code = TokensOf(Join(kernel.required_group, ",") + ";");
  Tokens conditions;
  bool in_directive = false;
  for (const std::string& token : kernel.body) {
    in_directive = token == "#" || (in_directive && token != "\n");
    if (!in_directive) code.push_back(token);
  }
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string& name = tokens[i + 1];
    if (tokens[i - 1] != "#") continue;
    if (IsAmong(tokens[i], {"if", "elif"})) AppendLine(tokens, i, conditions);
    if (tokens[i] == "ifndef" && TokenAt(tokens, i + 4) == "define" &&
        TokenAt(tokens, i + 5) == name && ParseCount(TokenAt(tokens, i + 6)) &&
        TokenAt(tokens, i + 7) == "\n" && std::ranges::count(macros, name, &Macro::name) == 0)
      macros.push_back({name, tokens[i + 6]});
    // A macro that the body uses may need others.
    if (tokens[i] == "define" && Has(kernel.body, name)) AppendLine(tokens, i + 2, code);
  }
  // One that is only tested counts as 0 until it is defined.
  for (const Tokens* used : {&code, &conditions}) {
    for (size_t i = 0; i < used->size(); ++i) {
      const std::string& name = (*used)[i];
      if (!known.contains(name) && MayBeMacro(*used, i) && known.insert(name).second)
        macros.push_back({name, used == &code ? "" : "0", IsUsedAsType(code, name)});
    }
  }
  return macros;
}

}  // namespace malibench::manifest

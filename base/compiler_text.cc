#include "base/compiler_text.h"

#include <cctype>
#include <utility>

#include "base/text.h"

namespace malibench {
namespace {

std::string Unquoted(std::string_view word) {
  if (word.size() > 1 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0])
    return std::string(word.substr(1, word.size() - 2));
  return Replaced(word, "\\ ", " ");
}

}  // namespace

std::vector<std::string> OptionWords(const std::string& options) {
  std::vector<std::string> words;
  char quote = 0;
  bool in_word = false;
  for (size_t at = 0; at < options.size(); ++at) {
    const char c = options[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
      in_word = false;
      continue;
    }
    const bool goes_on = !words.empty() && (words.back() == "-D" || words.back() == "-I");
    if (!std::exchange(in_word, true) && !goes_on) words.emplace_back();
    words.back() += c;
    if (c == '\\' && at + 1 < options.size()) {
      words.back() += options[++at];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    }
  }
  return words;
}

std::vector<std::string> TakeIncludeFolders(std::string& options) {
  std::vector<std::string> folders;
  std::vector<std::string> rest;
  for (const std::string& word : OptionWords(options)) {
    if (word.starts_with("-I")) {
      folders.push_back(Unquoted(word.substr(2)));
    } else {
      rest.push_back(word);
    }
  }
  options = Join(rest, " ");
  return folders;
}

std::optional<std::string_view> Directive(std::string_view line, std::string_view word) {
  line = Trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = Trim(line.substr(1));
  if (!line.starts_with(word)) return std::nullopt;
  return Trim(line.substr(word.size()));
}

std::optional<std::string_view> HeaderName(std::string_view target) {
  if (target.size() < 3 || (target[0] != '"' && target[0] != '<')) return std::nullopt;
  return target.substr(1, target.find_first_of("\">", 1) - 1);
}

std::optional<std::string_view> IncludedWord(std::string_view line) {
  const auto target = Directive(line, "include");
  if (!target) return std::nullopt;
  const auto name = HeaderName(*target);
  return target->substr(0, name ? name->size() + 2 : target->find_first_of(" \t/"));
}

std::optional<std::string_view> IncludedName(std::string_view line) {
  return HeaderName(Directive(line, "include").value_or(""));
}

}  // namespace malibench

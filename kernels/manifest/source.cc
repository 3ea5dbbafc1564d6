#include "kernels/manifest/source.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench::manifest {
namespace {

// What follows `#word`, if the line is that directive.
std::optional<std::string_view> Directive(std::string_view line, std::string_view word) {
  line = Trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = Trim(line.substr(1));
  if (!line.starts_with(word)) return std::nullopt;
  return Trim(line.substr(word.size()));
}

std::optional<std::string_view> IncludedName(std::string_view line) {
  const std::string_view target = Directive(line, "include").value_or("");
  if (target.size() < 3 || (target[0] != '"' && target[0] != '<')) return std::nullopt;
  return target.substr(1, target.find_first_of("\">", 1) - 1);
}

class Joiner {
 public:
  Joiner(FileSet& files, const std::vector<std::string>& folders)
      : files_(files), folders_(folders) {}

  // NOLINTNEXTLINE(misc-no-recursion): no file is entered from within itself.
  void Append(const InputFile& file) {
    constexpr uint64_t kMaxSourceBytes = 16 * kMiB;
    if (std::ranges::find(open_, file.path) != open_.end()) return;
    open_.push_back(file.path);
    const std::string text = TextOf(file);
    const std::vector<std::string> lines = Split(text, '\n');
    const std::vector<std::string> code = Split(WithoutComments(text), '\n');
    const auto is_once = [](const std::string& line) {
      return Directive(line, "pragma") == "once";
    };
    const bool once = std::ranges::any_of(code, is_once);
    if (once)
      joined += Format("#ifndef MALIBENCH_ONCE_{0}\n#define MALIBENCH_ONCE_{0}\n", file.hash);
    GoOnAt(file, 1);
    bool has_included = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      const auto included = Included(file, code[i]);
      // A comment may begin or end on a directive's line, so only the directive itself goes.
      std::string line = lines[i];
      if (is_once(code[i]) || included) {
        for (size_t at = 0; at < line.size(); ++at) line[at] = code[i][at] == ' ' ? line[at] : ' ';
      }
      if (included) {
        const size_t start = code[i].find('#');
        joined += line.substr(0, start) + "\n";
        line.erase(0, start);
        Append(*included);
        has_included = true;
        GoOnAt(file, i + 1);
      }
      joined += line + "\n";
      // A #line in a branch that is skipped has no effect, so it is said again after the branch.
      const bool ends_branch = Directive(code[i], "endif") || Directive(code[i], "el");
      if (has_included && ends_branch && !Trim(line).ends_with('\\')) GoOnAt(file, i + 2);
    }
    if (once) joined += "#endif\n";
    if (joined.size() > kMaxSourceBytes)
      throw InputError(Format("{} and its includes pass the limit of {}.", file.name,
                              FormatBytes(kMaxSourceBytes)));
    open_.pop_back();
  }

  std::string joined;

 private:
  void GoOnAt(const InputFile& file, size_t line) {
    std::string name = OneLine(file.name);
    std::ranges::replace_if(name, [](char c) { return c == '"' || c == '\\'; }, '_');
    joined += Format("#line {} \"{}\"\n", line, name);
  }

  std::optional<InputFile> Included(const InputFile& from, const std::string& line) {
    const auto name = IncludedName(line);
    if (!name) return std::nullopt;
    if (auto beside = files_.Find(std::filesystem::path(from.name).parent_path() / *name))
      return beside;
    for (const std::string& folder : folders_) {
      if (auto found = files_.Find(std::filesystem::path(folder) / *name)) return found;
    }
    return files_.Find(*name);
  }

  FileSet& files_;
  const std::vector<std::string>& folders_;
  std::vector<std::string> open_;
};

}  // namespace

std::string WithoutComments(const std::string& source) {
  std::string code = source;
  for (size_t at = 0; at < code.size(); ++at) {
    const std::string_view start = std::string_view(source).substr(at, 2);
    if (start == "//" || start == "/*") {
      const size_t close = source.find(start == "//" ? "\n" : "*/", at + 2);
      const size_t end = close == std::string::npos ? code.size() : close + (start == "//" ? 0 : 2);
      for (; at < end; ++at) code[at] = code[at] == '\n' ? '\n' : ' ';
      --at;
    } else if (start[0] == '"' || start[0] == '\'') {
      for (++at; at < code.size() && code[at] != start[0] && code[at] != '\n';)
        at += code[at] == '\\' ? 2 : 1;
    }
  }
  return code;
}

std::vector<std::string> MissingIncludes(const std::string& joined) {
  std::vector<std::string> names;
  for (const std::string& line : Split(WithoutComments(joined), '\n')) {
    if (const auto name = IncludedName(line)) names.emplace_back(*name);
  }
  return names;
}

std::set<std::string> UnconditionalMacros(const std::string& joined) {
  std::vector<std::string> lines = Split(WithoutComments(joined), '\n');
  std::erase_if(lines, [](const std::string& line) { return Trim(line).empty(); });
  std::set<std::string> defined;
  std::vector<std::string> undefined;
  size_t conditions = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    // The guard of a header is no condition.
    const auto guarded = Directive(lines[i], "ifndef");
    if (conditions == 0 && guarded && i + 1 < lines.size() &&
        guarded == Directive(lines[i + 1], "define")) {
      ++i;
    } else if (Directive(lines[i], "if") || (conditions == 0 && Directive(lines[i], "el"))) {
      ++conditions;
    } else if (Directive(lines[i], "endif")) {
      conditions -= conditions > 0 ? 1 : 0;
    } else if (const auto name = Directive(lines[i], "undef")) {
      undefined.emplace_back(*name);
    } else if (const auto rest = Directive(lines[i], "define"); rest && conditions == 0) {
      defined.emplace(rest->substr(0, rest->find_first_of(" \t(")));
    }
  }
  for (const std::string& name : undefined) defined.erase(name);
  return defined;
}

std::vector<std::string> OptionWords(const std::string& options) {
  std::vector<std::string> words;
  for (const std::string& word : Words(options)) {
    if (words.empty() || (words.back() != "-D" && words.back() != "-I")) words.emplace_back();
    words.back() += word;
  }
  return words;
}

std::vector<std::string> TakeIncludeFolders(std::string& options) {
  std::vector<std::string> folders;
  std::vector<std::string> rest;
  for (const std::string& word : OptionWords(options)) {
    if (word.starts_with("-I")) {
      folders.push_back(word.substr(2));
    } else {
      rest.push_back(word);
    }
  }
  options = Join(rest, " ");
  return folders;
}

std::string JoinedSource(FileSet& files, const std::vector<InputFile>& sources,
                         const std::vector<std::string>& include_folders) {
  Joiner joiner(files, include_folders);
  for (const InputFile& source : sources) joiner.Append(source);
  return joiner.joined;
}

}  // namespace malibench::manifest

#include "manifest/source/source.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "base/compiler_text.h"
#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench::manifest {
namespace {

std::string MacroName(std::string_view definition) {
  return std::string(definition.substr(0, definition.find_first_of(" \t(=")));
}

// The macro that a line tests with #ifndef or #if !defined, if it does just that.
std::string TestedForAbsence(std::string line) {
  std::erase_if(line, [](char c) { return Contains(" \t\r()", {&c, 1}); });
  for (const std::string_view start : {"#ifndef", "#if!defined"}) {
    if (line.starts_with(start)) return line.substr(start.size());
  }
  return "";
}

// The macro of an #ifndef that encloses all of a file's code and defines it, if there is one.
std::string GuardOf(std::vector<std::string> code) {
  std::erase_if(code, [](const std::string& line) {
    return Trim(line).empty() || Directive(line, "pragma");
  });
  std::string guard = code.empty() ? "" : TestedForAbsence(code[0]);
  size_t depth = 1;
  bool is_defined = false;
  for (size_t i = 1; i < code.size(); ++i) {
    if (depth == 0 || (depth == 1 && Directive(code[i], "el"))) return "";
    if (depth == 1 && MacroName(Directive(code[i], "define").value_or("")) == guard)
      is_defined = true;
    if (Directive(code[i], "if")) ++depth;
    if (Directive(code[i], "endif")) --depth;
  }
  return depth == 0 && is_defined ? guard : "";
}

// An #include that goes on in the next line is moved to that line.
void JoinContinuedIncludes(std::vector<std::string>& lines, std::vector<std::string>& code) {
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    if (!Directive(code[i], "include") || !Trim(code[i]).ends_with('\\')) continue;
    const size_t start = code[i].find('#');
    const std::string directive = code[i].substr(start, code[i].rfind('\\') - start);
    for (auto* text : {&lines, &code}) {
      (*text)[i].erase(start);
      (*text)[i + 1].insert(0, directive);
    }
  }
}

// The top level, or what lies within an #if.
struct Branch {
  std::string unless_defined;                   // The macro, if it is an #ifndef.
  std::map<std::string, std::string> included;  // Guarded files by path, with their guards.
};

class Joiner {
 public:
  Joiner(FileSet& files, const std::vector<std::string>& folders, const std::string& options)
      : files_(files), folders_(folders) {
    for (const std::string& word : OptionWords(options)) {
      if (!word.starts_with("-D")) continue;
      const std::string name = MacroName(word.substr(2));
      const std::string value = word.substr(std::min(word.size(), name.size() + 3));
      by_options_.insert(name);
      definitions_[name].insert(Replaced(value, "\\\"", "\""));
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): no file is entered from within itself.
  void Append(const InputFile& file) {
    constexpr uint64_t kMaxSourceBytes = 16 * kMiB;
    if (Has(open_, file.path)) return;
    if (IsSurelyIncluded(file)) return;
    open_.push_back(file.path);
    const std::string text = TextOf(file);
    std::vector<std::string> lines = Split(text, '\n');
    std::vector<std::string> code = Split(WithoutComments(text), '\n');
    JoinContinuedIncludes(lines, code);
    const auto is_once = [](const std::string& line) {
      return Directive(line, "pragma") == "once";
    };
    const bool once = std::ranges::any_of(code, is_once);
    // A guard that something else defines is a condition like any other.
    std::string guard = GuardOf(code);
    if (definitions_.contains(guard) ||
        guards_.try_emplace(guard, file.path).first->second != file.path)
      guard.clear();
    bool before_guard = !guard.empty();
    const size_t outer_branches = branches_.size();
    if (once)
      joined += Format("#ifndef MALIBENCH_ONCE_{0}\n#define MALIBENCH_ONCE_{0}\n", file.hash);
    GoOnAt(file, 1);
    bool has_included = false;
    for (size_t i = 0; i < lines.size(); ++i) {
      if (Directive(code[i], "if") && !std::exchange(before_guard, false))
        branches_.push_back({TestedForAbsence(code[i])});
      if (branches_.size() > outer_branches) {
        if (Directive(code[i], "el")) branches_.back() = {};
        if (Directive(code[i], "endif")) EndBranch();
      }
      NoteDefinition(code[i], guard);
      const auto name = NameIncludedBy(code[i]);
      const auto included = name ? Included(file, *name) : std::nullopt;
      // The compiler might find it in the working folder, where no result and no board knows of it.
      const bool lost = (Directive(code[i], "include") || Directive(code[i], "import")) &&
                        !included && !(name && name->starts_with("opencl-c"));
      if (lost && !name && branches_.size() == 1)
        throw InputError(Format("{}:{}: {}.", file.name, i + 1, kHiddenInclude));
      // A comment may begin or end on a directive's line, so only the directive itself goes.
      std::string line = lines[i];
      if (is_once(code[i]) || included) {
        for (size_t at = 0; at < line.size(); ++at) line[at] = code[i][at] == ' ' ? line[at] : ' ';
      }
      if (included || lost) {
        const size_t start = code[i].find('#');
        joined += line.substr(0, start) + "\n";
        line.erase(0, start);
        if (included) {
          Append(*included);
        } else {
          GoOnAt(file, i + 1);
          joined += Format("#error \"{}\"\n", name ? kLostInclude : kHiddenInclude);
        }
        has_included = true;
        GoOnAt(file, i + 1);
      }
      joined += line + "\n";
      // A #line in a branch that is skipped has no effect, so it is said again after the branch.
      const bool ends_branch = Directive(code[i], "endif") || Directive(code[i], "el");
      if (has_included && ends_branch && !Trim(line).ends_with('\\')) GoOnAt(file, i + 2);
    }
    if (once) joined += "#endif\n";
    branches_.resize(outer_branches);
    if (once || !guard.empty()) branches_.back().included[file.path] = once ? "" : guard;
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

  // Pasting it again would only be skipped by the compiler, and would double the text at each
  // level.
  bool IsSurelyIncluded(const InputFile& file) const {
    return std::ranges::any_of(branches_, [&](const Branch& branch) {
      const auto guard = branch.included.find(file.path);
      return guard != branch.included.end() && !definitions_.contains(guard->second);
    });
  }

  // After an #include within an #ifndef of its own guard, the file is included either way.
  void EndBranch() {
    const Branch ended = std::move(branches_.back());
    branches_.pop_back();
    for (const auto& [path, guard] : ended.included) {
      if (!guard.empty() && guard == ended.unless_defined) branches_.back().included[path] = guard;
    }
  }

  void NoteDefinition(const std::string& line, const std::string& own_guard) {
    if (const auto rest = Directive(line, "undef"); rest && !rest->empty())
      definitions_.try_emplace(MacroName(*rest));
    const std::string_view rest = Directive(line, "define").value_or("");
    const std::string name = MacroName(rest);
    const bool is_overridden =
        name == branches_.back().unless_defined && by_options_.contains(name);
    if (!name.empty() && name != own_guard && !is_overridden)
      definitions_[name].emplace(Trim(rest.substr(name.size())));
  }

  // A macro is followed if it has just one definition, and that is a file's name.
  std::optional<std::string> NameIncludedBy(const std::string& line) const {
    std::string_view target = Directive(line, "include").value_or("");
    const auto macro = definitions_.find(std::string(target));
    if (macro != definitions_.end() && macro->second.size() == 1) target = *macro->second.begin();
    const auto name = HeaderName(target);
    return name ? std::optional<std::string>(*name) : std::nullopt;
  }

  std::optional<InputFile> Included(const InputFile& from, const std::string& name) {
    if (auto beside = files_.Find(std::filesystem::path(from.name).parent_path() / name))
      return beside;
    for (const std::string& folder : folders_) {
      if (auto found = files_.Find(std::filesystem::path(folder) / name)) return found;
    }
    return files_.Find(name);
  }

  static constexpr const char* kLostInclude =
      "this file was not found. Put it beside the source or the manifest, or name its folder with "
      "-I";
  static constexpr const char* kHiddenInclude =
      "the file that this line names cannot be followed. Write its name in an #include, and "
      "choose among several with #if";

  FileSet& files_;
  const std::vector<std::string>& folders_;
  std::vector<std::string> open_;
  std::vector<Branch> branches_{1};
  std::set<std::string> by_options_;
  std::map<std::string, std::string> guards_;                 // The first file to use each.
  std::map<std::string, std::set<std::string>> definitions_;  // Of other macros, so far.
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

std::string JoinedSource(FileSet& files, const std::vector<InputFile>& sources,
                         const std::vector<std::string>& include_folders,
                         const std::string& options) {
  Joiner joiner(files, include_folders, options);
  for (const InputFile& source : sources) joiner.Append(source);
  return joiner.joined;
}

}  // namespace malibench::manifest

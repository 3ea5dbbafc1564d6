#include "intercept/source_files.h"

#include "base/bytes.h"
#include "base/compiler_text.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "intercept/stored_file.h"

namespace malibench::intercept {
namespace {

// Finds what each #include names, whatever #if surrounds it.
class IncludeReader {
 public:
  explicit IncludeReader(const std::string& options) {
    for (const std::string& word : OptionWords(options)) {
      const size_t equals = word.find('=');
      if (word.starts_with("-D") && equals != std::string::npos)
        Define(word.substr(2, equals - 2), Replaced(word.substr(equals + 1), "\\\"", "\""));
    }
  }

  // From the word that each has, which may be a macro's name, to the header's name.
  std::map<std::string, std::string> Read(const std::string& text) {
    std::map<std::string, std::string> names;
    for (const std::string& line : Contains(text, "#") ? Split(text, '\n') : Words("")) {
      if (const auto words = Words(Directive(line, "define").value_or("")); words.size() > 1)
        Define(words[0], words[1]);
      const std::string word(IncludedWord(line).value_or(""));
      if (!word.empty())
        names[word] =
            macros_.contains(word) ? macros_[word] : std::string(HeaderName(word).value_or(""));
    }
    return names;
  }

 private:
  // One with two definitions names nothing, since only a compiler could choose.
  void Define(const std::string& macro, std::string_view value) {
    const auto header = HeaderName(value);
    if (!header) return;
    std::string& known = macros_.try_emplace(macro, *header).first->second;
    if (known != *header) known.clear();
  }

  std::map<std::string, std::string> macros_;
};

std::string HashAndStore(const std::string& text) {
  if (!Recorder::Captures()) return HashOf(text);
  StoredFile file;
  file.Append(text);
  return file.Finish();
}

}  // namespace

std::vector<SourceFile> SourceFilesOf(const std::string& source, std::string options) {
  namespace fs = std::filesystem;
  constexpr size_t kMostFiles = 400;
  IncludeReader reader(options);
  std::vector<std::string> folders = TakeIncludeFolders(options);
  folders.emplace_back(".");
  std::vector<SourceFile> files = {{"", HashAndStore(source)}};
  std::vector<std::map<std::string, std::string>> included = {reader.Read(source)};
  for (size_t i = 0; i < files.size() && files.size() < kMostFiles; ++i) {
    std::vector<std::string> search = folders;
    if (i > 0) search.insert(search.begin(), fs::path(files[i].name).parent_path());
    for (const auto& include : std::exchange(included[i], {})) {
      const std::string& name = include.second;
      std::error_code error;
      const auto folder = std::ranges::find_if(
          search, [&](const fs::path& one) { return fs::is_regular_file(one / name, error); });
      if (folder == search.end()) continue;
      const std::string path = fs::canonical(fs::path(*folder) / name, error);
      const size_t place = IndexOf(files, path, &SourceFile::name);
      if (place == files.size()) {
        const std::string text = ReadFile(path, 16 * kMiB);
        files.push_back({path, HashAndStore(text)});
        included.push_back(reader.Read(text));
      }
      files[i].includes[include.first] = static_cast<uint32_t>(place);
    }
  }
  return files;
}

}  // namespace malibench::intercept

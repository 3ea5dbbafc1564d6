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

// Whatever #if surrounds them.
std::vector<std::string> IncludedNames(const std::string& text) {
  std::vector<std::string> names;
  for (const std::string& line : Contains(text, "include") ? Split(text, '\n') : Words("")) {
    if (const auto name = IncludedName(line)) names.emplace_back(*name);
  }
  return names;
}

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
  std::vector<std::string> folders = TakeIncludeFolders(options);
  folders.emplace_back(".");
  std::vector<SourceFile> files = {{"", HashAndStore(source)}};
  std::vector<std::vector<std::string>> included = {IncludedNames(source)};
  for (size_t i = 0; i < files.size() && files.size() < kMostFiles; ++i) {
    std::vector<std::string> search = folders;
    if (i > 0) search.insert(search.begin(), fs::path(files[i].name).parent_path());
    for (const std::string& name : std::exchange(included[i], {})) {
      std::error_code error;
      const auto folder = std::ranges::find_if(
          search, [&](const fs::path& one) { return fs::is_regular_file(one / name, error); });
      if (folder == search.end()) continue;
      const std::string path = fs::canonical(fs::path(*folder) / name, error);
      const size_t place = IndexOf(files, path, &SourceFile::name);
      if (place == files.size()) {
        const std::string text = ReadFile(path, 16 * kMiB);
        files.push_back({path, HashAndStore(text)});
        included.push_back(IncludedNames(text));
      }
      files[i].includes[name] = static_cast<uint32_t>(place);
    }
  }
  return files;
}

}  // namespace malibench::intercept

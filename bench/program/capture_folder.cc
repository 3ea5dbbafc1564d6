#include "bench/program/capture_folder.h"

#include <sys/stat.h>

#include "base/bytes.h"
#include "base/compiler_text.h"
#include "base/draft_file.h"
#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "manifest/data/npy.h"

namespace malibench {
namespace {

// The headers lie side by side in the capture, wherever the program had them.
std::string WithIncludesRenamed(const std::string& text, const intercept::SourceFile& file,
                                const std::vector<std::string>& names) {
  std::vector<std::string> lines = Split(text, '\n');
  for (std::string& line : lines) {
    const auto name = IncludedWord(line);
    const auto included = name ? file.includes.find(std::string(*name)) : file.includes.end();
    if (included != file.includes.end())
      line.replace(static_cast<size_t>(name->data() - line.data()), name->size(),
                   '"' + names.at(included->second) + '"');
  }
  return Join(lines, "\n");
}

// A compiler passes over what is not UTF-8, such as a name in an old comment, and a manifest does
// not.
std::string AsUtf8(const std::string& text) { return ParseJson(JsonText(text)).get<std::string>(); }

}  // namespace

void PrepareCaptureFolder(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(folder, error) &&
      (!fs::is_directory(folder, error) || !fs::is_empty(folder, error)))
    throw InputError(
        Format("{} is there already, and is not an empty folder. Remove it, or name another.",
               folder.string()));
  fs::create_directories(folder, error);
  if (!error) fs::permissions(folder, fs::perms::owner_all, error);
  if (error) CannotWrite(folder, error.message());
}

CapturedSource CaptureFolder::AddSource(const intercept::Snapshot& snapshot) {
  std::vector<std::string> names = {"program.cl"};
  std::string hashes = snapshot.files.at(0).hash;
  for (size_t i = 1; i < snapshot.files.size(); ++i) {
    std::string name = std::filesystem::path(snapshot.files[i].name).filename();
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
    while (Has(names, name) || name.empty() || name[0] == '.') name.insert(0, "_");
    names.push_back(name);
    hashes += snapshot.files[i].hash;
  }
  CapturedSource source;
  for (size_t i = 0; i < names.size(); ++i) {
    const intercept::SourceFile& file = snapshot.files[i];
    source.paths.push_back(Format("sources/{}/{}", HashOf(hashes), names[i]));
    source.texts.push_back(
        AsUtf8(WithIncludesRenamed(run_.Record(file.hash, 16 * kMiB), file, names)));
    if (!kept_.contains(source.paths[i])) AddText(source.paths[i], source.texts[i]);
  }
  return source;
}

std::string CaptureFolder::AddArray(const std::string& hash, uint64_t bytes, Element type) {
  std::string name = Format("data/{}-{}.npy", Slug(hash), NameOf(type));
  if (kept_.contains(name) || !added_.insert(name).second) return name;
  const DraftFile file(folder_ / name);
  file.Append(manifest::NpyHeaderFor(type, bytes / BytesOf(type)));
  Hasher hasher;
  run_.ReadRecord(hash, bytes, [&](std::string_view piece) {
    hasher.Add(piece);
    file.Append(piece);
  });
  if (hasher.Hex() != hash) throw std::runtime_error("its data did not arrive whole");
  file.Replace();
  return name;
}

std::filesystem::path CaptureFolder::AddText(const std::string& name, const std::string& text) {
  added_.insert(name);
  ReplaceFile(folder_ / name, text);
  return folder_ / name;
}

void CaptureFolder::Keep() { kept_.merge(std::exchange(added_, {})); }

void CaptureFolder::Discard() {
  std::error_code ignored;
  for (const std::string& name : std::exchange(added_, {})) {
    std::filesystem::remove(folder_ / name, ignored);
    if (Contains(name, "/")) std::filesystem::remove((folder_ / name).parent_path(), ignored);
  }
}

uint64_t CaptureFolder::Bytes() const {
  uint64_t bytes = 0;
  for (const std::string& name : kept_) bytes += std::filesystem::file_size(folder_ / name);
  return bytes;
}

}  // namespace malibench

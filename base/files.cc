#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "base/draft_file.h"
#include "base/error.h"
#include "base/format.h"
#include "base/units.h"

namespace malibench {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path, uint64_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 65536> block{};
  while (text.size() <= limit) {
    const ssize_t count = file.get() < 0 ? -1 : read(file.get(), block.data(), block.size());
    if (count == 0) return text;
    if (count < 0)
      throw InputError(Format("cannot read {}: {}.", path.string(), std::strerror(errno)));
    text.append(block.data(), static_cast<size_t>(count));
  }
  throw InputError(Format("{} is larger than the limit of {}.", path.string(), FormatBytes(limit)));
}

void ReplaceFile(const fs::path& path, std::string_view text) {
  const DraftFile draft(path);
  draft.Append(text);
  draft.Replace();
}

fs::path CreateNewFile(const fs::path& path, std::string_view text) {
  const DraftFile draft(path);
  draft.Append(text);
  fs::path target = path;
  for (int number = 2; !draft.Claim(target); ++number) {
    target.replace_filename(
        Format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  }
  return target;
}

std::vector<fs::path> Entries(const fs::path& folder, std::string_view prefix) {
  std::vector<fs::path> entries;
  // Not directory_iterator: the 32-bit C++ runtime gives up at an entry with a 64-bit number.
  DIR* listing = opendir(folder.c_str());
  if (listing == nullptr) return entries;
  while (const dirent* entry = readdir(listing)) {
    const std::string_view name = entry->d_name;
    if (name.starts_with(prefix) && !name.starts_with('.')) entries.push_back(folder / name);
  }
  closedir(listing);
  // "cpu2" comes before "cpu10".
  std::ranges::sort(entries, {}, [](const fs::path& path) {
    return std::pair(path.native().size(), path.native());
  });
  return entries;
}

void RemoveStaleFiles(const std::filesystem::path& folder, std::string_view prefix) {
  const auto oldest = std::filesystem::file_time_type::clock::now() - std::chrono::days(30);
  for (const std::filesystem::path& file : Entries(folder, prefix)) {
    std::error_code ignored;
    if (std::filesystem::last_write_time(file, ignored) < oldest)
      std::filesystem::remove_all(file, ignored);
  }
}

Descriptor NamelessFile() {
  std::string path = "/tmp/malibench-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (file.get() >= 0) unlink(path.c_str());
  return file;
}

std::string ReadAt(int descriptor, uint64_t offset, uint64_t count) {
  std::string bytes(static_cast<size_t>(count), '\0');
  const ssize_t got = pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

std::optional<std::filesystem::path> CacheFolder(const char* variable) {
  for (const auto& [name, below] :
       {std::pair(variable, "."), {"XDG_CACHE_HOME", "malibench"}, {"HOME", ".cache/malibench"}}) {
    const char* folder = std::getenv(name);
    if (folder != nullptr && *folder != '\0')
      return (std::filesystem::absolute(folder) / below).lexically_normal();
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder(const std::string& start) {
  std::string name = start + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) CannotWrite(name, std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace malibench

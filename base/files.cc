#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/format.h"
#include "base/process.h"
#include "base/units.h"

namespace malibench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void CannotWrite(const fs::path& path, std::string_view cause) {
  throw InputError(Format("cannot write {}: {}. Mend that, or name another place with --out.",
                          path.string(), cause));
}

fs::path Folder(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

// A hidden file beside the target that holds the new text until it is safely on the disk.
class Draft {
 public:
  Draft(const fs::path& target, std::string_view text)
      : path_(Folder(target) / Format(".malibench-{}.tmp", getpid())) {
    std::error_code error;
    fs::create_directories(Folder(target), error);
    if (error) CannotWrite(target, error.message());
    unlink(path_.c_str());
    const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    const bool written = file >= 0 && WriteAll(file, text) && fsync(file) == 0;
    const int cause = errno;
    if (file >= 0) close(file);
    if (!written) {
      unlink(path_.c_str());
      CannotWrite(target, std::strerror(cause));
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    unlink(path_.c_str());
    // The new name survives a power cut only once its folder is on the disk too.
    const int folder = open(Folder(path_).c_str(), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
  }

  void RenameTo(const fs::path& target) const {
    if (rename(path_.c_str(), target.c_str()) != 0) CannotWrite(target, std::strerror(errno));
  }

  // Returns false if the name is taken.
  bool Claim(const fs::path& target) const {
    if (link(path_.c_str(), target.c_str()) == 0) return true;
    if (errno == EEXIST || access(target.c_str(), F_OK) == 0) return false;
    RenameTo(target);  // FAT, common on SD cards, has no links.
    return true;
  }

 private:
  fs::path path_;
};

}  // namespace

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
  std::error_code error;
  fs::path target = path;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old)) {
    // Renaming would put a plain file in the place of a device, or of a link.
    if (!fs::is_regular_file(old)) CannotWrite(path, "it is not a regular file");
    if (access(path.c_str(), W_OK) != 0) CannotWrite(path, std::strerror(errno));
    if (fs::is_symlink(path, error)) target = fs::canonical(path);
  }
  Draft(target, text).RenameTo(target);
  if (fs::exists(old)) fs::permissions(target, old.permissions(), error);
}

fs::path CreateNewFile(const fs::path& path, std::string_view text) {
  const Draft draft(path, text);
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

bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

}  // namespace malibench

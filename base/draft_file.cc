#include "base/draft_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"

namespace malibench {
namespace {

namespace fs = std::filesystem;

fs::path Folder(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

void CannotWrite(const fs::path& path, std::string_view cause) {
  throw InputError(Format("cannot write {}: {}. Mend that, or name another place with --out.",
                          path.string(), cause));
}

DraftFile::DraftFile(fs::path target) : target_(std::move(target)) {
  std::error_code error;
  if (fs::is_symlink(target_, error)) {
    if (fs::path real = fs::canonical(target_, error); !error) target_ = std::move(real);
  }
  fs::create_directories(Folder(target_), error);
  if (error) CannotWrite(target_, error.message());
  path_ = Folder(target_) / Format(".malibench-{}.tmp", getpid());
  unlink(path_.c_str());
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) CannotWrite(target_, std::strerror(errno));
  file_ = Descriptor(file);
}

DraftFile::~DraftFile() {
  unlink(path_.c_str());
  // The new name survives a power cut only once its folder is on the disk too.
  const Descriptor folder(open(Folder(path_).c_str(), O_RDONLY | O_CLOEXEC));
  if (folder.get() >= 0) fsync(folder.get());
}

void DraftFile::Append(std::string_view text) const {
  if (!WriteAll(file_.get(), text)) CannotWrite(target_, std::strerror(errno));
}

void DraftFile::Sync() const {
  if (fsync(file_.get()) != 0) CannotWrite(target_, std::strerror(errno));
}

void DraftFile::RequireReplaceable() const {
  std::error_code error;
  if (!fs::exists(target_, error)) return;
  // Renaming would put a plain file in the place of a device.
  if (!fs::is_regular_file(target_, error)) CannotWrite(target_, "it is not a regular file");
  if (access(target_.c_str(), W_OK) != 0) CannotWrite(target_, std::strerror(errno));
}

void DraftFile::Replace() const {
  RequireReplaceable();
  std::error_code error;
  if (const fs::file_status old = fs::status(target_, error); fs::exists(old))
    fs::permissions(path_, old.permissions(), error);
  Sync();
  if (rename(path_.c_str(), target_.c_str()) != 0) CannotWrite(target_, std::strerror(errno));
}

bool DraftFile::Claim(const fs::path& name) const {
  Sync();
  if (link(path_.c_str(), name.c_str()) == 0) return true;
  if (errno == EEXIST || access(name.c_str(), F_OK) == 0) return false;
  // FAT, common on SD cards, has no links.
  if (rename(path_.c_str(), name.c_str()) != 0) CannotWrite(name, std::strerror(errno));
  return true;
}

}  // namespace malibench

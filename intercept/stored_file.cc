#include "intercept/stored_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "base/files.h"

namespace malibench::intercept {
namespace {

[[noreturn]] void CannotStore() {
  throw std::runtime_error("its data cannot be stored in " + Recorder::Get()->folder.string() +
                           ": " + std::strerror(errno));
}

}  // namespace

StoredFile::StoredFile()
    : path_(Recorder::Get()->folder / "part-XXXXXX"), file_(mkostemp(path_.data(), O_CLOEXEC)) {
  if (file_.get() < 0) CannotStore();
}

StoredFile::~StoredFile() { unlink(path_.c_str()); }

void StoredFile::Append(std::string_view bytes) {
  if (!WriteAll(file_.get(), bytes)) CannotStore();
  hasher_.Add(bytes);
  bytes_ += bytes.size();
}

std::string StoredFile::Finish() {
  const std::filesystem::path name = Recorder::Get()->folder / hasher_.Hex();
  if (access(name.c_str(), F_OK) == 0) return hasher_.Hex();
  if (std::rename(path_.c_str(), name.c_str()) != 0) CannotStore();
  Add(Recorder::Get()->counters->stored_bytes, bytes_);
  return hasher_.Hex();
}

}  // namespace malibench::intercept

#include "bench/transport/file_store.h"

#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstring>

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {

FileStore::FileStore() {
  utsname system{};
  uname(&system);
  // Named as deploy.cc names the binary's, so that the next connection removes it if we are killed.
  part_ = folder_ / Format("malibench-part.{}@{}", getpid(), std::string(system.nodename));
}

FileStore::~FileStore() { unlink(part_.c_str()); }

void FileStore::Append(std::string_view piece) {
  if (!upload_ || upload_->error != 0) return;
  upload_->hasher.Add(piece);
  if (!WriteAll(upload_->file.get(), piece)) upload_->error = errno;
}

std::string FileStore::Store(const StoreRequest& request) {
  namespace fs = std::filesystem;
  const fs::path file = folder_ / ("file-" + Slug(request.hash));
  const auto cannot_keep = [&](int error) {
    unlink(part_.c_str());
    return NoDeviceError(Format(
        "the board cannot keep {} in {}: {}. Make room, or set MALIBENCH_BOARD_FOLDER there.",
        FormatBytes(request.bytes), folder_.string(), std::strerror(error)));
  };
  std::error_code ignored;
  if (const std::optional<Upload> sent = std::exchange(upload_, {})) {
    if (sent->error != 0) throw cannot_keep(sent->error);
    if (sent->hasher.Hex() != request.hash) return "";
    fs::rename(part_, file);
    return file.string();
  }
  if (fs::file_size(file, ignored) == request.bytes && HashOfFile(file) == request.hash) {
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    return file.string();
  }
  RemoveStaleFiles(folder_, "file-");
  if (fs::space(folder_, ignored).available < request.bytes) throw cannot_keep(ENOSPC);
  Descriptor part(open(part_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (part.get() < 0) throw cannot_keep(errno);
  upload_ = Upload{std::move(part)};
  return "";
}

}  // namespace malibench

#include "bench/remote/file_store.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "base/bytes.h"
#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"

namespace malibench {

namespace fs = std::filesystem;

namespace {

fs::path StoreFolder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

// Named as deploy.cc names the binary's, so that the next connection removes it if we are killed.
fs::path UnfinishedUpload() {
  utsname system{};
  uname(&system);
  return StoreFolder() / Format("malibench-part.{}@{}", getpid(), std::string(system.nodename));
}

}  // namespace

std::string Upload(Machine& board, const InputFile& file) {
  constexpr double kPatience = 600;
  std::string path = board.Ask(StoreRequest{file.hash, file.bytes}, kPatience);
  if (!path.empty()) return path;
  Note(Format("Uploading {}, {}", file.name, FormatBytes(file.bytes)));
  std::ifstream stream(file.path, std::ios::binary);
  std::string piece(kMiB, '\0');
  uint64_t offset = 0;
  do {
    piece.resize(static_cast<size_t>(stream.read(piece.data(), std::ssize(piece)).gcount()));
    path = board.Ask(StoreRequest{file.hash, file.bytes, offset, ToHex(piece)}, kPatience);
    offset += piece.size();
  } while (path.empty() && !piece.empty());
  if (path.empty())
    throw InputError(
        Format("{} changed while it was being sent. Run the command again.", file.name));
  return path;
}

std::string Store(const StoreRequest& request) {
  const fs::path folder = StoreFolder();
  // By way of its bytes, so that a name can hold nothing but digits.
  const fs::path file = folder / ("file-" + ToHex(FromHex(request.hash)));
  std::error_code ignored;
  const auto is_whole = [&](const fs::path& path) {
    return fs::file_size(path, ignored) == request.bytes && HashOfFile(path) == request.hash;
  };
  if (!request.offset) {
    if (!is_whole(file)) return "";
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    return file.string();
  }
  if (request.offset == 0U) RemoveStaleFiles(folder, "file-");
  const fs::path part = UnfinishedUpload();
  std::ofstream stream(part,
                       std::ios::binary | (request.offset == 0U ? std::ios::trunc : std::ios::app));
  fs::permissions(part, fs::perms::owner_read | fs::perms::owner_write, ignored);
  if (!(stream << FromHex(request.piece)).flush()) {
    const std::string cause = std::strerror(errno);
    fs::remove(part, ignored);
    throw NoDeviceError(Format(
        "the board cannot keep {} in {}: {}. Make room, or set MALIBENCH_BOARD_FOLDER there.",
        FormatBytes(request.bytes), folder.string(), cause));
  }
  if (!is_whole(part)) return "";
  fs::rename(part, file);
  return file.string();
}

void DiscardUnfinishedUpload() { unlink(UnfinishedUpload().c_str()); }

}  // namespace malibench

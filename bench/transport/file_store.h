// A user's files on a board. Each is kept under its hash, beside the binary, so it travels only
// once.
#pragma once

#include <filesystem>
#include <string>

#include "base/bytes.h"
#include "bench/protocol/messages.h"

namespace malibench {

class FileStore {
 public:
  FileStore();
  FileStore(const FileStore&) = delete;
  FileStore& operator=(const FileStore&) = delete;
  ~FileStore();

  // As StoreRequest says. Throws NoDeviceError if the file cannot be kept.
  std::string Store(const StoreRequest& request);
  void Append(std::string_view piece);

 private:
  struct Upload {
    Descriptor file;
    Hasher hasher;
    int error = 0;
  };

  std::filesystem::path folder_ = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::filesystem::path part_;
  std::optional<Upload> upload_;
};

}  // namespace malibench

// Reading files within a limit, and writing them so that no crash leaves half of one.
// A failure throws InputError, naming the file and the cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.h"

namespace malibench {

std::string ReadFile(const std::filesystem::path& path, uint64_t limit);

// At any moment, a power cut included, `path` holds all of its old text or all of the new.
void ReplaceFile(const std::filesystem::path& path, std::string_view text);

// As ReplaceFile, but if `path` exists it writes NAME-2.EXT, NAME-3.EXT... Returns the path used.
std::filesystem::path CreateNewFile(const std::filesystem::path& path, std::string_view text);

// The folder's entries whose names start so, in order, but for hidden ones; none if it cannot be
// read.
std::vector<std::filesystem::path> Entries(const std::filesystem::path& folder,
                                           std::string_view prefix = "");

// Removes those of them that have not changed for 30 days, as far as it can.
void RemoveStaleFiles(const std::filesystem::path& folder, std::string_view prefix);

// A file in /tmp that vanishes with its last descriptor. That is closed, with errno set, on
// failure.
Descriptor NamelessFile();
// Fewer bytes at the file's end, or after an error. The file's position stays where it is.
std::string ReadAt(int descriptor, uint64_t offset, uint64_t count);

// The one that `variable` names, or else malibench's within the user's cache.
std::optional<std::filesystem::path> CacheFolder(const char* variable);

// A folder that only its owner can read, and that goes with this object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::string& start = "/tmp/malibench-");  // Of its path.
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Returns false, with errno set, if not all of `text` could be written.
bool WriteAll(int descriptor, std::string_view text);

}  // namespace malibench

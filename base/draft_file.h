// A hidden file beside a target, which holds the new text until all of it is safely on the disk.
// A failure throws InputError, naming the target and the cause.
#pragma once

#include <filesystem>
#include <string_view>

#include "base/process.h"

namespace malibench {

[[noreturn]] void CannotWrite(const std::filesystem::path& path, std::string_view cause);

class DraftFile {
 public:
  // Makes the target's folder. A link stands for the file that it leads to.
  explicit DraftFile(std::filesystem::path target);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void Append(std::string_view text) const;
  // Throws unless the target is absent, or a regular file that may be written.
  void RequireReplaceable() const;
  void Replace() const;
  // Takes this name in the target's folder instead. Returns false if it is taken.
  bool Claim(const std::filesystem::path& name) const;

 private:
  void Sync() const;

  std::filesystem::path target_;
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace malibench

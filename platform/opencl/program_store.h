// Built programs, kept on disk from one run to the next for a driver that keeps none itself.
#pragma once

#include <filesystem>
#include <string>

#include "platform/vendors/quirks.h"

namespace malibench {

// It is only a saving: without a folder that can be written, it holds nothing.
class ProgramStore {
 public:
  explicit ProgramStore(const Profile& profile);

  // Empty, unless the same driver built the same program for this device and its file is whole.
  std::string Find(const std::string& source, const std::string& options) const;
  void Keep(const std::string& source, const std::string& options, const std::string& binary) const;

 private:
  std::filesystem::path FileOf(const std::string& source, const std::string& options) const;

  std::filesystem::path folder_;
  std::string builder_;
};

}  // namespace malibench

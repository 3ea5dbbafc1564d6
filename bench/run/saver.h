// Saving one run again and again, without losing what its file held or sharing it with another.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/process.h"
#include "bench/run/destination.h"
#include "model/results/run.h"

namespace malibench {

// All of it throws InputError.
class Saver {
 public:
  // Proves that the place can be written. `name` is for the file, if the destination is a folder.
  Saver(const Destination& destination, const std::string& name, const Run& run);
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;
  ~Saver();

  // Leaves what an earlier run wrote until this one has measured something.
  void Save(const Run& run);
  // A stream gets its one document now.
  void SaveLast(const Run& run);

  // Empty while it holds nothing of this run.
  std::filesystem::path file() const { return holds_another_ ? std::filesystem::path() : file_; }

 private:
  void Lock();

  std::filesystem::path file_;
  std::optional<Descriptor> stream_;
  bool holds_another_ = false;
  std::filesystem::path lock_path_;
  Descriptor lock_;
};

}  // namespace malibench

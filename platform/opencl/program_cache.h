// Built programs, in a nameless file that a process shares with those that it forks. A driver's
// compiler reads more than can be known, so nothing in it outlives one device's run.
#pragma once

#include <string>

#include "base/process.h"

namespace malibench {

// Where the file cannot be made or written, it finds nothing, and programs are built from source.
class ProgramCache {
 public:
  ProgramCache();

  void Clear() const;
  // Several processes may add at once. A key is a hash, as HashOf gives it.
  void Add(const std::string& key, const std::string& binary) const;
  std::string Find(const std::string& key) const;
  // 0, 1, 2... since it was cleared, each to one process, so that builders share out their work.
  uint64_t TakeNumber() const;

 private:
  Descriptor file_;
  Descriptor counter_;  // An empty file, whose position the processes share.
};

}  // namespace malibench

// A file in the folder of records. It is named by its hash, so equal ones are stored once.
#pragma once

#include "base/bytes.h"
#include "base/process.h"
#include "intercept/recorder.h"

namespace malibench::intercept {

// Each function throws std::runtime_error if the disk is full.
class StoredFile {
 public:
  StoredFile();
  StoredFile(const StoredFile&) = delete;
  StoredFile& operator=(const StoredFile&) = delete;
  ~StoredFile();

  void Append(std::string_view bytes);
  std::string Finish();  // Returns its hash.

 private:
  std::string path_;
  Descriptor file_;
  Hasher hasher_;
  uint64_t bytes_ = 0;
};

}  // namespace malibench::intercept

#include "platform/opencl/program_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/files.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {

ProgramCache::ProgramCache() : file_(NamelessFile()), counter_(NamelessFile()) {
  fcntl(file_.get(), F_SETFL, O_APPEND);
}

void ProgramCache::Clear() const {
  std::ignore = ftruncate(file_.get(), 0);
  lseek(counter_.get(), 0, SEEK_SET);
}

// After a failure it is beyond any list.
uint64_t ProgramCache::TakeNumber() const {
  return static_cast<uint64_t>(lseek(counter_.get(), 1, SEEK_CUR) - 1);
}

// Each record is three fields of 16 characters, and then the binary.
void ProgramCache::Add(const std::string& key, const std::string& binary) const {
  WriteAll(file_.get(), Format("{:16}{:16}{:16}{}", key, HashOf(binary), binary.size(), binary));
}

std::string ProgramCache::Find(const std::string& key) const {
  constexpr size_t kField = 16;
  for (uint64_t at = 0;;) {
    const std::string head = ReadAt(file_.get(), at, 3 * kField);
    const auto size =
        head.size() == 3 * kField ? ParseCount(head.substr(2 * kField)) : std::nullopt;
    if (!size) return "";
    at += head.size() + *size;
    if (!head.starts_with(key)) continue;
    // A builder that was killed may have left part of one.
    const std::string binary = ReadAt(file_.get(), at - *size, *size);
    return HashOf(binary) == head.substr(kField, kField) ? binary : "";
  }
}

}  // namespace malibench

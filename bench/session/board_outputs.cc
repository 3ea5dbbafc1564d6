#include "bench/session/board_outputs.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench {
namespace {

[[noreturn]] void CannotKeepOutputs() {
  throw InputError(Format("cannot write the boards' output to a file in /tmp: {}. Mend that.",
                          std::strerror(errno)));
}

}  // namespace

BoardOutputs::BoardOutputs(std::vector<std::string> boards) : boards_(std::move(boards)) {
  while (boards_.size() > 1 && files_.size() < boards_.size()) {
    if (files_.emplace_back(NamelessFile()).get() < 0) CannotKeepOutputs();
  }
}

void BoardOutputs::Add(const std::string& board, const std::string& text) {
  if (files_.empty()) {
    texts_.push_back(text);
    return;
  }
  if (!WriteAll(files_.at(IndexOf(boards_, board)).get(), text + '\0')) CannotKeepOutputs();
}

std::vector<std::string> BoardOutputs::All() const {
  std::vector<std::string> texts = texts_;
  for (const auto& file : files_) {
    const std::string bytes = ReadAt(file.get(), 0, lseek(file.get(), 0, SEEK_END));
    const std::vector<std::string> parts = Split(bytes, '\0');
    // The last is empty, or the start of one whose process was killed.
    texts.insert(texts.end(), parts.begin(), parts.end() - 1);
  }
  return texts;
}

Json BoardOutputs::AsJson() const { return Mapped(All(), ParseJson); }

}  // namespace malibench

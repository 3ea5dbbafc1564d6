#include "bench/run/harvest.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

[[noreturn]] void CannotKeepHarvest() {
  throw InputError(Format("cannot write the boards' output to a file in /tmp: {}. Mend that.",
                          std::strerror(errno)));
}

}  // namespace

Harvest::Harvest(std::vector<std::string> boards) : boards_(std::move(boards)) {
  while (boards_.size() > 1 && files_.size() < boards_.size()) {
    if (!files_.emplace_back(std::tmpfile())) CannotKeepHarvest();
    fcntl(fileno(files_.back().get()), F_SETFD, FD_CLOEXEC);
  }
}

void Harvest::Add(const std::string& board, const std::string& text) {
  if (files_.empty()) {
    texts_.push_back(text);
    return;
  }
  const auto place = static_cast<size_t>(std::ranges::find(boards_, board) - boards_.begin());
  if (!WriteAll(fileno(files_.at(place).get()), text + '\0')) CannotKeepHarvest();
}

std::vector<std::string> Harvest::All() const {
  std::vector<std::string> texts = texts_;
  for (const auto& file : files_) {
    std::string bytes;
    std::array<char, 16384> piece{};
    for (ssize_t count = 1; count > 0;) {
      count =
          pread(fileno(file.get()), piece.data(), piece.size(), static_cast<off_t>(bytes.size()));
      if (count > 0) bytes.append(piece.data(), static_cast<size_t>(count));
    }
    const std::vector<std::string> parts = Split(bytes, '\0');
    // The last is empty, or the start of one whose process was killed.
    texts.insert(texts.end(), parts.begin(), parts.end() - 1);
  }
  return texts;
}

Json Harvest::AsJson() const {
  Json all = Json::array();
  for (const std::string& text : All()) all.push_back(ParseJson(text));
  return all;
}

}  // namespace malibench

#include "platform/sensors/sysfs.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "base/process.h"
#include "base/text.h"

namespace malibench {
namespace {

namespace fs = std::filesystem;

std::string Root() {
  const char* root = std::getenv("MALIBENCH_SYSROOT");
  return root != nullptr ? root : "";
}

}  // namespace

fs::path SystemPath(std::string_view path) { return Root() + std::string(path); }

std::string ShownPath(const fs::path& path) { return path.string().substr(Root().size()); }

bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

std::optional<std::string> ReadSystemText(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 8192> block{};
  const ssize_t count = read(file.get(), block.data(), block.size() - 1);
  std::string text(Trim(block.data()));  // Device-tree strings end in a NUL.
  if (count <= 0 || text.empty()) return std::nullopt;
  return text;
}

std::optional<double> ReadSystemNumber(const fs::path& path, double scale, double least,
                                       double most) {
  const auto number = ParseNumber(ReadSystemText(path).value_or(""));
  if (!number || *number * scale < least || *number * scale > most) return std::nullopt;
  return *number * scale;
}

std::optional<double> ReadSystemField(const fs::path& path, std::string_view key) {
  for (const std::string& line : Split(ReadSystemText(path).value_or(""), '\n')) {
    const std::vector<std::string> sides = Split(line, ':');
    if (sides.size() == 2 && Trim(sides[0]) == key && !Trim(sides[1]).empty()) {
      return ParseNumber(Words(sides[1])[0]);
    }
  }
  return std::nullopt;
}

}  // namespace malibench

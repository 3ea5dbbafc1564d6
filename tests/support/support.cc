#include "tests/support/support.h"

#include <cstdlib>

#include "base/files.h"

namespace malibench {

std::filesystem::path TestFolder() {
  std::string folder = testing::TempDir() + "/XXXXXX";
  return mkdtemp(folder.data());
}

void WriteTree(const std::filesystem::path& root, const std::map<std::string, std::string>& files) {
  for (const auto& [name, text] : files) ReplaceFile(root.string() + name, text);
}

std::string ErrorOf(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

bool Exhaustive() { return std::getenv("MALIBENCH_EXHAUSTIVE") != nullptr; }

}  // namespace malibench

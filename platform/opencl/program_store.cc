#include "platform/opencl/program_store.h"

#include <cstdlib>

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/units.h"

namespace malibench {
namespace {

std::filesystem::path StoreFolder() {
  for (const auto& [variable, below] : {std::pair("MALIBENCH_BOARD_FOLDER", "programs"),
                                        {"XDG_CACHE_HOME", "malibench/programs"},
                                        {"HOME", ".cache/malibench/programs"}}) {
    if (const char* root = std::getenv(variable); root != nullptr && *root != '\0')
      return std::filesystem::path(root) / below;
  }
  return {};
}

}  // namespace

ProgramStore::ProgramStore(const Profile& profile)
    : folder_(StoreFolder()), builder_(profile.info.Title() + "\n" + profile.driver.Title()) {
  RemoveStaleFiles(folder_, "program-");
}

std::filesystem::path ProgramStore::FileOf(const std::string& source,
                                           const std::string& options) const {
  return folder_ / ("program-" + HashOf(Format("{}\n{}\n{}", builder_, options, source)));
}

// A file is the binary's hash and then the binary, since a damaged one could crash the driver.
std::string ProgramStore::Find(const std::string& source, const std::string& options) const {
  if (folder_.empty()) return "";
  try {
    const std::string text = ReadFile(FileOf(source, options), 8 * kMiB);
    const std::string binary = text.substr(text.find('\n') + 1);
    return text.starts_with(HashOf(binary) + "\n") ? binary : "";
  } catch (const InputError&) {
    return "";
  }
}

void ProgramStore::Keep(const std::string& source, const std::string& options,
                        const std::string& binary) const {
  if (folder_.empty() || binary.empty()) return;
  try {
    ReplaceFile(FileOf(source, options), HashOf(binary) + "\n" + binary);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace malibench

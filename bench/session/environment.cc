#include "bench/session/environment.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

[[noreturn]] void StartAfresh(const std::string& variable) {
  // The loader would drop the variable again, each time.
  if (getauxval(AT_SECURE) != 0)
    throw InputError(Format("{} has no effect on a program with raised privileges.", variable));
  std::vector<std::string> words = Split(ReadFile("/proc/self/cmdline", 16 * kMiB), '\0');
  words.pop_back();
  execv(std::filesystem::read_symlink("/proc/self/exe").c_str(), ArgumentVector(words).data());
  throw InputError(Format("cannot start again with {}: {}. Set it in the shell as well.", variable,
                          std::strerror(errno)));
}

}  // namespace

void CheckVariables(const Variables& variables) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (const auto& [name, value] : variables) {
    if (!name.empty() && std::ranges::all_of(name, is_plain) && (name[0] < '0' || name[0] > '9'))
      continue;
    throw InputError(Format(
        "'{}' cannot name a variable for --env. Use letters, digits and _, but no digit first.",
        OneLine(Excerpt(name))));
  }
}

void AdoptVariables(const Variables& variables) {
  std::string for_loader;
  for (const auto& [name, value] : variables) {
    const char* now = std::getenv(name.c_str());
    if (now != nullptr && std::strcmp(now, value.c_str()) == 0) continue;
    setenv(name.c_str(), value.c_str(), 1);
    if (name.starts_with("LD_") || name == "GLIBC_TUNABLES") for_loader = name;
  }
  if (!for_loader.empty()) StartAfresh(for_loader);
}

}  // namespace malibench

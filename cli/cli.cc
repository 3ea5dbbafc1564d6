#include "cli/cli.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "base/process.h"
#include "bench/remote/machine.h"
#include "bench/run/exit_codes.h"
#include "cli/arguments.h"

namespace malibench {
namespace {

// A pipe must never be given the number of a closed stdin, stdout or stderr.
void OccupyStandardDescriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

ExitCode Dispatch(const std::vector<std::string>& arguments, const std::string& commit) {
  if (arguments == std::vector<std::string>{"agent"}) {
    CatchInterrupts();
    ServeAsAgent();
    return ExitCode::kOk;
  }
  // Under `bazel run`, relative paths still mean the user's folder.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY"))
    std::filesystem::current_path(folder);
  return Execute(arguments, commit);
}

}  // namespace

int Main(const std::vector<std::string>& arguments, const std::string& commit) {
  OccupyStandardDescriptors();
  return static_cast<int>(Reporting([&] { return Dispatch(arguments, commit); }));
}

}  // namespace malibench

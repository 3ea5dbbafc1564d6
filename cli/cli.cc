#include "cli/cli.h"

#include <cstdlib>
#include <filesystem>

#include "cli/agent/agent_commands.h"
#include "cli/arguments.h"

namespace malibench {

int Main(const std::vector<std::string>& arguments, const std::string& commit) {
  return RunAgentCommandOr(arguments, [&] {
    // Under `bazel run`, relative paths still mean the user's folder.
    if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY"))
      std::filesystem::current_path(folder);
    return Execute(arguments, commit);
  });
}

}  // namespace malibench

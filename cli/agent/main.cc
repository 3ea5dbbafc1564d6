#include "cli/agent/agent_commands.h"

int main(int argc, char** argv) {
  return malibench::RunAgentCommandOr({argv + 1, argv + argc}, []() -> malibench::ExitCode {
    throw malibench::InputError(
        "this binary only serves --on from another machine. To work on the board itself, install "
        "the archive from "
        "'./bazelw build //:dist'.");
  });
}

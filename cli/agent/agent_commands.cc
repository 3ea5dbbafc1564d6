#include "cli/agent/agent_commands.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/exit_codes.h"
#include "base/process.h"
#include "base/terminal.h"
#include "bench/transport/machine.h"

namespace malibench {

int RunAgentCommandOr(const std::vector<std::string>& arguments,
                      const std::function<ExitCode()>& otherwise) {
  // A pipe must never be given the number of a closed stdin, stdout or stderr.
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  return static_cast<int>(Reporting([&] {
    if (arguments == std::vector<std::string>{"agent"}) {
      CatchInterrupts();
      ServeAsAgent();
    } else if (arguments.size() == 2 && arguments[0] == "hash-of") {
      PrintExactly(HashOfFile(arguments[1]) + "\n");
    } else {
      return otherwise();
    }
    return ExitCode::kOk;
  }));
}

}  // namespace malibench

#include "bench/session/boards.h"

#include <sys/wait.h>

#include <csignal>
#include <list>
#include <set>

#include "base/exit_codes.h"
#include "base/process.h"
#include "base/terminal.h"
#include "bench/session/environment.h"
#include "bench/transport/ssh.h"

namespace malibench {
namespace {

ExitCode OnBoard(const std::string& board, const Variables& variables, const MachineJob& job) {
  return job(*RemoteMachine(SshTransport(board), board, variables), board);
}

}  // namespace

ExitCode OnEachMachine(const std::vector<std::string>& boards, const Variables& variables,
                       const MachineJob& job) {
  if (boards.empty()) AdoptVariables(variables);
  CatchInterrupts();
  if (boards.empty()) return job(*LocalMachine(), "");
  for (const std::string& board : boards) CheckBoardAddress(board);
  if (boards.size() == 1) return OnBoard(boards[0], variables, job);
  if (std::set(boards.begin(), boards.end()).size() < boards.size()) {
    throw InputError("--on names a board twice, and two runs at once would spoil each other.");
  }
  std::list<Child> children;
  for (const std::string& board : boards) {
    children.emplace_back([&] {
      SetLinePrefix(board + ": ");
      return static_cast<int>(Reporting([&] { return OnBoard(board, variables, job); }));
    });
  }
  ExitCode code = ExitCode::kOk;
  for (Child& child : children) {
    std::optional<int> status;
    while (!(status = child.Wait(0.1))) {
      if (!WasInterrupted()) continue;
      for (const Child& each : children) each.Signal(SIGINT);
    }
    code = Worse(
        code, WIFEXITED(*status) ? static_cast<ExitCode>(WEXITSTATUS(*status)) : ExitCode::kFailed);
  }
  return code;
}

}  // namespace malibench

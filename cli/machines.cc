#include <sys/wait.h>

#include <csignal>
#include <list>
#include <set>

#include "base/process.h"
#include "base/terminal.h"
#include "bench/remote/ssh.h"
#include "cli/commands.h"

namespace malibench {

ExitCode OnEachMachine(const Options& options, const MachineJob& job) {
  CatchInterrupts();
  const std::vector<std::string>& hosts = options.hosts;
  if (hosts.empty()) return job(*LocalMachine(), "");
  for (const std::string& host : hosts) CheckHostName(host);
  if (hosts.size() == 1) return job(*RemoteMachine(hosts[0]), hosts[0]);
  if (std::set(hosts.begin(), hosts.end()).size() < hosts.size()) {
    throw InputError("--on names a board twice, and two runs at once would spoil each other.");
  }
  std::list<Child> children;
  for (const std::string& host : hosts) {
    children.emplace_back([&] {
      SetLinePrefix(host + ": ");
      return static_cast<int>(Reporting([&] { return job(*RemoteMachine(host), host); }));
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

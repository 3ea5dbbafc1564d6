#include "bench/check/setup.h"

#include <unistd.h>

#include <csignal>

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/check/mali_compiler.h"
#include "bench/check/setup_scripts.h"
#include "bench/oclgrind/simulator.h"

namespace malibench {
namespace {

bool RunSetupFunction(const std::string& call) {
  const std::string script =
      Format("set -euo pipefail\nSETUP_NAME=malibench\n{}\n{}\n{}\n{}\n", SetupScript("common.sh"),
             SetupScript("packages.sh"), SetupScript("roots.sh"), call);
  Child bash([&] {
    setpgid(0, 0);  // So that its downloads end with it.
    execlp("bash", "bash", "-c", script.c_str(), nullptr);
    Note("Set-up needs bash. Install it from your distribution.");
    return 1;
  });
  std::optional<int> status;
  while (!(status = bash.Wait(0.1))) ThrowIfInterrupted();
  return *status == 0;
}

// Prints whether it builds a kernel.
bool Works(const char* name, const std::function<BuildResult(const BuildRequest&)>& build) {
  std::string fault;
  try {
    fault = build({"kernel void one(global int* out) { *out = 1; }", "", "one"}).reason;
  } catch (const ToolFailed& failure) {
    fault = failure.what();
  } catch (const WorkerDied& death) {
    fault = death.what();
  }
  Print(fault.empty() ? Format("{} works.\n", name)
                      : Format("{} does not work: {}.\n", name, fault));
  return fault.empty();
}

}  // namespace

ExitCode SetUpDeskTools(bool only_tell) {
  constexpr double kTimeoutSeconds = 120;
  CatchInterrupts();
  RunSetupFunction("describe_desk_tools");
  if (only_tell) return ExitCode::kOk;
  // One may come where the other cannot. Each says why it failed, and the trial below shows it too.
  RunSetupFunction("fetch_oclgrind");
  RunSetupFunction("fetch_mali_compiler");
  const bool oclgrind = Works("Oclgrind", [](const BuildRequest& request) {
    return Simulator({}).Ask({}, request, kTimeoutSeconds);
  });
  const bool mesa = Works("Mesa's Mali compiler", [](const BuildRequest& request) {
    return ToolSession(MaliCompilerFor(MaliTargetNamed("xu4")), {}).Ask(request, kTimeoutSeconds);
  });
  return oclgrind && mesa ? ExitCode::kOk : ExitCode::kFailed;
}

}  // namespace malibench

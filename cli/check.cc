#include "base/terminal.h"
#include "bench/run/devices.h"
#include "bench/run/diagnostics.h"
#include "cli/commands.h"

namespace malibench {

ExitCode CheckCommand(const Options& options) {
  const Settings settings = WithOptions({.timeout = 60}, options);
  const auto diagnose = options.command == "check" ? CheckDriver : CompileKernels;
  return OnEachMachine(options, [&](Machine& machine, const std::string& host) {
    Json all = Json::array();
    ExitCode code = ExitCode::kOk;
    for (const FoundDevice& device :
         ChooseDevices(DiscoverOn(machine, settings), options.device.value_or(""))) {
      Diagnosis diagnosis = diagnose(machine, device, settings);
      if (!diagnosis.passed) code = ExitCode::kFailed;
      if (!host.empty()) {
        diagnosis.document[0].heading.insert(0, host + ": ");
        diagnosis.json["host"] = host;
      }
      if (!options.json) Print((all.empty() ? "" : "\n") + AsText(diagnosis.document));
      all.push_back(diagnosis.json);
    }
    if (options.json) PrintExactly(JsonText(options.device == "all" ? all : all[0], 1) + "\n");
    return code;
  });
}

}  // namespace malibench

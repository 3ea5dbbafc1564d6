#include "bench/run/devices.h"

#include "base/terminal.h"
#include "cli/commands.h"

namespace malibench {

ExitCode DevicesCommand(const Options& options) {
  const Settings settings = WithOptions({}, options);
  return OnEachMachine(options, [&](Machine& machine, const std::string& host) {
    const Discovery discovery = DiscoverOn(machine, settings);
    if (options.json) {
      PrintExactly(JsonText(DevicesAsJson(discovery), 1) + "\n");
      for (const std::string& problem : discovery.problems) Note(problem);
    } else if (!discovery.devices.empty()) {
      Print((host.empty() ? "" : host + "\n") + AsText(DescribeDevices(discovery)));
    }
    ChooseDevices(discovery, "all");  // Explains, if none can be used.
    return ExitCode::kOk;
  });
}

}  // namespace malibench

#include "bench/session/devices.h"

#include "base/terminal.h"
#include "bench/session/board_outputs.h"
#include "cli/commands.h"
#include "report/text/device_list.h"

namespace malibench {
namespace {

struct DevicesOptions {
  std::vector<std::string> boards;
  DriverOptions driver;
  bool json = false;
};

ExitCode PrintDevices(const DevicesOptions& options) {
  const bool several_boards = options.boards.size() > 1;
  BoardOutputs outputs(options.boards);
  const auto show = [&](const Discovery& discovery, const std::string& board) {
    if (options.json) {
      Json devices = DevicesAsJson(discovery);
      if (several_boards) {
        for (Json& device : devices) device["host"] = board;
        for (const Json& device : devices) outputs.Add(board, JsonText(device));
      } else {
        PrintExactly(JsonText(devices, 1) + "\n");
      }
      for (const std::string& problem : discovery.problems) Note(problem);
    } else if (!discovery.devices.empty()) {
      Print((board.empty() ? "" : board + "\n") + AsText(DescribeDevices(discovery)));
    }
  };
  const ExitCode code = ListDevices(options.boards, WithOptions(Settings(), options.driver), show);
  if (options.json && several_boards) PrintExactly(JsonText(outputs.AsJson(), 1) + "\n");
  return code;
}

}  // namespace

Command AddDevices(CLI::App& app) {
  const auto options = std::make_shared<DevicesOptions>();
  CLI::App& flags =
      AddSubcommand(app, "devices", "List the OpenCL devices and their quirks", "--on odroid@xu4");
  AddMachineFlags(flags, options->boards, options->driver);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintDevices(*options); }};
}

}  // namespace malibench

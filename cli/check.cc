#include "base/terminal.h"
#include "bench/run/harvest.h"
#include "bench/run/user_kernel.h"
#include "cli/commands.h"
#include "report/render/driver_health.h"

namespace malibench {
namespace {

struct CheckOptions {
  SelectionOptions selection;
  Targets targets;
  DriverOptions driver;
  bool json = false;
};

ExitCode PrintChecks(const CheckOptions& options) {
  const Settings settings =
      WithOptions(Settings{.timeout = kDiagnosisTimeout}, options.driver, options.selection);
  const auto check = settings.selection.manifest ? CheckUserKernel : CheckDrivers;
  return PrintDiagnoses(options.targets, options.json, [&](const ShowDiagnoses& show) {
    return check(options.targets, settings, show);
  });
}

}  // namespace

ExitCode PrintDiagnoses(const Targets& targets, bool json,
                        const std::function<ExitCode(const ShowDiagnoses&)>& diagnose) {
  Harvest harvest(targets.boards);
  bool first = true;
  const ExitCode code = diagnose([&](const Diagnosis& diagnosis) {
    if (json) {
      harvest.Add(diagnosis.board, JsonText(DiagnosisAsJson(diagnosis)));
    } else {
      Print((std::exchange(first, false) ? "" : "\n") + AsText(DescribeDiagnosis(diagnosis)));
    }
  });
  if (!json) return code;
  const Json all = harvest.AsJson();
  const bool as_list = targets.device == "all" || targets.boards.size() > 1;
  PrintExactly(JsonText(as_list ? all : all.at(0), 1) + "\n");
  return code;
}

Command AddCheck(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& flags = AddSubcommand(
      app, "check", "Does this driver work? With --manifest: is it my kernel or the driver?",
      "--device all");
  AddManifestFlags(flags, options->selection);
  AddDeviceFlags(flags, options->targets, options->driver);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintChecks(*options); }};
}

}  // namespace malibench

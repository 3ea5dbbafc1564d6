#include "base/terminal.h"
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
  return (settings.selection.manifest ? CheckUserKernel : CheckDrivers)(
      options.targets, settings, DiagnosisPrinter(options.targets, options.json));
}

}  // namespace

ShowDiagnoses DiagnosisPrinter(const Targets& targets, bool json) {
  return [json, as_list = targets.device == "all"](const std::vector<Diagnosis>& so_far,
                                                   bool finished) {
    if (!json) {
      Print((so_far.size() > 1 ? "\n" : "") + AsText(DescribeDiagnosis(so_far.back())));
    } else if (finished) {
      Json all = Json::array();
      for (const Diagnosis& diagnosis : so_far) all.push_back(DiagnosisAsJson(diagnosis));
      PrintExactly(JsonText(as_list ? all : all[0], 1) + "\n");
    }
  };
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

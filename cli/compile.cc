#include "cli/commands.h"

namespace malibench {
namespace {

struct CompileOptions {
  SelectionOptions selection;
  Targets targets;
  DriverOptions driver;
  bool json = false;
};

ExitCode PrintBuilds(const CompileOptions& options) {
  const Settings settings =
      WithOptions(Settings{.timeout = kDiagnosisTimeout}, options.driver, options.selection);
  return PrintDiagnoses(options.targets, options.json, [&](const ShowDiagnoses& show) {
    return CompileKernels(options.targets, settings, show);
  });
}

}  // namespace

Command AddCompile(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  CLI::App& flags =
      AddSubcommand(app, "compile", "Build every kernel, and launch none", "--device gpu --json");
  AddSelectionFlags(flags, options->selection);
  AddDeviceFlags(flags, options->targets, options->driver);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintBuilds(*options); },
          [=] { return ListOptions{options->selection, options->json}; }};
}

}  // namespace malibench

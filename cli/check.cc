#include "base/terminal.h"
#include "bench/check/for_mali.h"
#include "bench/check/user_kernel.h"
#include "bench/session/board_outputs.h"
#include "cli/commands.h"
#include "report/answers/capture_verdict.h"
#include "report/text/driver_health.h"

namespace malibench {
namespace {

struct DiagnosisOptions {
  SelectionOptions selection;
  Targets targets;
  DriverOptions driver;
  SamplingOptions sampling;
  std::optional<std::string> target;
  bool json = false;
};

void AddForFlag(CLI::App& flags, DiagnosisOptions& options) {
  AddText(flags, "--for", "BOARD",
          "A Mali's limits and Mesa's compiler, with no board: xu4, rk3399, n2, rk3588, or a model "
          "such as G52",
          options.target);
}

ExitCode PrintDiagnoses(const DiagnosisOptions& options, decltype(CheckDrivers) diagnose,
                        decltype(CheckForMali) diagnose_for) {
  const Targets& targets = options.targets;
  const Settings settings = WithOptions(Settings{.timeout = kDiagnosisTimeout}, options.driver,
                                        options.selection, options.sampling);
  if (!options.target && (settings.budget_seconds || settings.budget_trials))
    throw InputError("--budget goes with --for. Without that, every build is made.");
  BoardOutputs outputs(targets.boards);
  bool first = true;
  CaptureVerdict capture;
  const auto show = [&](const Diagnosis& diagnosis) {
    if (diagnosis.place == 0) capture = {};
    capture.Add(diagnosis);
    const bool ends_capture = diagnosis.place + 1 == diagnosis.count && !capture.IsEmpty();
    if (options.json) {
      Json json = DiagnosisAsJson(diagnosis);
      if (ends_capture) json["capture"] = capture.AsJson();
      return outputs.Add(diagnosis.board, JsonText(json));
    }
    Document document = DescribeDiagnosis(diagnosis);
    if (ends_capture && diagnosis.count > 1)
      document.push_back({"The capture", capture.Sentences()});
    const bool has_gap = !std::exchange(first, false) && !document[0].heading.empty();
    Print((has_gap ? "\n" : "") + AsText(document));
  };
  const ExitCode code = options.target ? diagnose_for(*options.target, targets, settings, show)
                                       : diagnose(targets, settings, show);
  if (!options.json) return code;
  const Json all = outputs.AsJson();
  const bool as_list = targets.device == "all" || targets.boards.size() > 1 || all.size() > 1;
  PrintExactly(JsonText(as_list ? all : all.at(0), 1) + "\n");
  return code;
}

}  // namespace

Command AddCompile(CLI::App& app) {
  const auto options = std::make_shared<DiagnosisOptions>();
  CLI::App& flags =
      AddSubcommand(app, "compile", "Build every kernel, and launch none", "--device gpu --json");
  AddSelectionFlags(flags, options->selection);
  AddForFlag(flags, *options);
  AddBudgetFlag(flags, "With --for: builds, or time, for each case (60s)", options->sampling);
  AddDeviceFlags(flags, options->targets, options->driver);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintDiagnoses(*options, CompileKernels, CompileForMali); },
          [=] { return ListOptions{options->selection, options->json}; }};
}

Command AddCheck(CLI::App& app) {
  const auto options = std::make_shared<DiagnosisOptions>();
  CLI::App& flags = AddSubcommand(
      app, "check", "Does this driver work? With --manifest: is it my kernel or the driver?",
      "--device all");
  AddManifestFlags(flags, options->selection);
  AddForFlag(flags, *options);
  AddDeviceFlags(flags, options->targets, options->driver);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] {
            return PrintDiagnoses(
                *options,
                options->selection.manifest_paths.empty() ? CheckDrivers : CheckUserKernel,
                CheckForMali);
          }};
}

}  // namespace malibench

#include "base/format.h"
#include "base/terminal.h"
#include "cli/commands.h"
#include "model/results_file.h"
#include "report/analysis/identity.h"
#include "report/render/comparison.h"

namespace malibench {
namespace {

enum class CompareFormat : uint8_t { kText, kMarkdown, kJson };

struct CompareOptions {
  std::vector<std::string> files;
  double threshold = kDefaultThreshold;
  bool gate = false;
  CompareFormat format = CompareFormat::kText;
  std::optional<std::string> label;
};

std::string Named(const Run& run) {
  return run.label.empty() ? run.Title() : Format("{} ({})", run.label, run.device.Title());
}

ExitCode PrintComparison(const CompareOptions& options) {
  if (options.files.size() != 2)
    throw InputError("compare takes two results files: OLD.json NEW.json.");
  Run before = ReadResults(options.files[0]);
  Run after = ReadResults(options.files[1]);
  if (options.label) before.label = after.label = *options.label;
  const bool same = options.label || SameDevice(before, after);
  const Comparison comparison =
      same ? CompareRuns(before, after, options.threshold) : CompareDevices(before, after);
  if (options.format == CompareFormat::kJson) {
    PrintExactly(JsonText(comparison.json, 1) + "\n");
  } else {
    Print((options.format == CompareFormat::kMarkdown ? AsMarkdown : AsText)(comparison.document));
  }
  const Gate& gate = comparison.gate;
  if (gate.result == Gate::kRegression) return ExitCode::kFailed;
  if (gate.result == Gate::kPassed) return ExitCode::kOk;
  // Scripts written for release 0.1 expect 1 for a case that the new run never reached.
  if (!options.gate) return comparison.cut_short ? ExitCode::kFailed : ExitCode::kOk;
  if (same) throw InputError("the gate cannot decide. " + gate.reason);
  throw InputError(
      Format("the gate needs one device, not {} and {}. If a driver renamed it, pass --label.",
             Named(before), Named(after)));
}

}  // namespace

Command AddCompare(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& flags = AddSubcommand(app, "compare", "Compare two runs, or two devices",
                                  "old.json new.json --gate --threshold 3");
  flags.add_option("files", options->files, "OLD.json NEW.json")->type_name("FILE");
  AddValue(flags, "--threshold", "PERCENT", "The least slowdown that counts (5)",
           [=](std::string percent) {
             if (percent.ends_with('%')) percent.pop_back();
             options->threshold = NumberOf("--threshold", percent, 0, 1000) / 100;
           });
  flags.add_flag("--gate", options->gate, "Exit 2 unless the new run is shown to be no slower");
  AddChoice<CompareFormat>(flags, "--format", {"text", "markdown", "json"}, "(text)",
                           options->format);
  AddText(flags, "--label", "NAME", "Take both runs to be of this one device", options->label);
  return {&flags, [=] { return PrintComparison(*options); }};
}

}  // namespace malibench

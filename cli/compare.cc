#include "base/format.h"
#include "base/terminal.h"
#include "cli/commands.h"
#include "model/results_file.h"
#include "report/analysis/verdicts.h"
#include "report/render/comparison.h"

namespace malibench {
namespace {

std::string Named(const Run& run) {
  return run.label.empty() ? run.Title() : Format("{} ({})", run.label, run.device.Title());
}

}  // namespace

ExitCode CompareCommand(const Options& options) {
  if (options.files.size() != 2)
    throw InputError("compare takes two results files: OLD.json NEW.json.");
  std::string percent = options.threshold.value_or("5");
  if (percent.ends_with('%')) percent.pop_back();
  const double threshold = NumberOf("--threshold", percent, 0, 1000) / 100;
  Run before = ReadResults(options.files[0]);
  Run after = ReadResults(options.files[1]);
  if (options.label) before.label = after.label = *options.label;
  const bool same = options.label || SameDevice(before, after);
  const Comparison comparison =
      same ? CompareRuns(before, after, threshold) : CompareDevices(before, after);
  if (options.format == "json") {
    PrintExactly(JsonText(comparison.json, 1) + "\n");
  } else {
    Print((options.format == "markdown" ? AsMarkdown : AsText)(comparison.document));
  }
  if (comparison.regression) return ExitCode::kFailed;
  if (!options.gate || comparison.decided) return ExitCode::kOk;
  if (same) throw InputError("the gate cannot decide. " + comparison.advice);
  throw InputError(
      Format("the gate needs one device, not {} and {}. If a driver renamed it, pass --label.",
             Named(before), Named(after)));
}

}  // namespace malibench

#include "base/format.h"
#include "base/terminal.h"
#include "bench/run/listing.h"
#include "cli/commands.h"
#include "model/results/results_file.h"
#include "report/devices/identity.h"
#include "report/export/junit.h"
#include "report/text/comparison.h"
#include "report/text/device_table_text.h"

namespace malibench {
namespace {

enum class CompareFormat : uint8_t { kText, kMarkdown, kJson, kJunit };

struct CompareOptions {
  std::vector<std::string> files;
  std::optional<double> threshold;
  bool gate = false;
  CompareFormat format = CompareFormat::kText;
  std::optional<std::string> label;
  std::optional<std::string> expect;
};

std::string Named(const Run& run) {
  return run.label.empty() ? run.Title() : Format("{} ({})", run.label, run.device.Title());
}

void PrintAs(CompareFormat format, const Document& document, const Json& json) {
  if (format == CompareFormat::kJson) {
    PrintExactly(JsonText(json, 1) + "\n");
  } else {
    Print((format == CompareFormat::kMarkdown ? AsMarkdown : AsText)(document));
  }
}

ExitCode PrintDeviceTable(const CompareOptions& options) {
  for (const auto& [given, flag] : {std::pair(options.gate, "--gate"),
                                    {options.threshold.has_value(), "--threshold"},
                                    {options.label.has_value(), "--label"},
                                    {options.expect.has_value(), "--expect"},
                                    {options.format == CompareFormat::kJunit, "--format junit"}}) {
    if (given)
      throw InputError(
          Format("{} is for two results files: OLD.json NEW.json. A folder, or more files, "
                 "give a table of devices, which judges nothing.",
                 flag));
  }
  const DeviceTable device_table = DeviceTableOfFiles(options.files);
  PrintAs(options.format, DescribeDeviceTable(device_table), device_table);
  return ExitCode::kOk;
}

KnownFailures KnownToEither(const CompareOptions& options, const Run& before, const Run& after) {
  if (!options.expect) return {};
  std::vector<std::string> names = CaseNames(after);
  for (const Outcome& outcome : before.outcomes) names.push_back(outcome.name());
  return ReadKnownFailures(*options.expect, names);
}

ExitCode PrintComparison(const CompareOptions& options) {
  const auto is_folder = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored);
  };
  if (options.files.size() > 2 || std::ranges::any_of(options.files, is_folder))
    return PrintDeviceTable(options);
  if (options.files.size() != 2) {
    throw InputError(
        "compare takes two results files: OLD.json NEW.json. For a table of devices, give more, or "
        "a folder.");
  }
  Run before = ReadResults(options.files[0]);
  Run after = ReadResults(options.files[1]);
  if (options.label) before.label = after.label = *options.label;
  const bool same = options.label || SameDevice(before, after);
  const KnownFailures known = KnownToEither(options, before, after);
  const Comparison comparison =
      same ? CompareRuns(before, after, options.threshold.value_or(kDefaultThreshold), known)
           : CompareDevices(before, after);
  if (options.format == CompareFormat::kJunit) {
    PrintExactly(JunitDocument(JunitSuite(comparison, after, options.gate)));
  } else {
    PrintAs(options.format, comparison.document, comparison.json);
  }
  const Gate& gate = comparison.gate;
  if (gate.result == Gate::kRegression) return ExitCode::kFailed;
  if (gate.result == Gate::kPassed || !options.gate) return ExitCode::kOk;
  if (same) throw InputError("the gate cannot decide. " + gate.reason);
  throw InputError(
      Format("the gate needs one device, not {} and {}. If a driver renamed it, pass --label.",
             Named(before), Named(after)));
}

}  // namespace

Command AddCompare(CLI::App& app) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& flags = AddSubcommand(app, "compare", "Compare two runs, or any number of devices",
                                  "old.json new.json --gate --threshold 3");
  flags
      .add_option("files", options->files,
                  "OLD.json NEW.json; more files, or a folder, for a table")
      ->type_name("PATH");
  AddValue(flags, "--threshold", "PERCENT", "The least slowdown that counts (5)",
           [=](std::string percent) {
             if (percent.ends_with('%')) percent.pop_back();
             options->threshold = NumberOf("--threshold", percent, 0, 1000) / 100;
           });
  flags.add_flag("--gate", options->gate, "Exit 2 unless the new run is shown to be no slower");
  AddChoice<CompareFormat>(flags, "--format", {"text", "markdown", "json", "junit"}, "(text)",
                           options->format);
  AddText(flags, "--label", "NAME", "Take both runs to be of this one device", options->label);
  AddExpectFlag(flags, options->expect);
  return {&flags, [=] { return PrintComparison(*options); }};
}

}  // namespace malibench

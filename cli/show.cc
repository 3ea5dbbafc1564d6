#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/commands.h"
#include "model/results/results_file.h"
#include "report/text/brief.h"
#include "report/text/expectations.h"
#include "report/text/summary.h"
#include "report/text/tuning.h"

namespace malibench {
namespace {

ExitCode ShowFiles(const std::vector<std::string>& paths, bool every_case) {
  ForEachResults(paths, [=](const std::filesystem::path& file, const Run& run) {
    PrintSummary(run, "", file, every_case || run.settings.selection.preset != "portrait");
    NoteIfIncomplete(run, file, "");
    Note("From " + file.string());
  });
  return ExitCode::kOk;
}

}  // namespace

void PrintSummary(Run run, const std::string& board, const std::filesystem::path& file,
                  bool every_case) {
  RestoreListedOrder(run);
  Document summary;
  if (!every_case && !file.empty() && IsPlainQuickSuite(run.settings)) {
    summary = SummariseBriefly(run, file.string());
  } else {
    summary = run.settings.tune ? SummariseTuning(run) : Summarise(run, every_case);
    summary.push_back(DescribeExpectations(run));
  }
  if (!board.empty()) summary[0].heading = board + ": " + summary[0].heading;
  Print(AsText(summary) + "\n");
}

void NoteIfIncomplete(const Run& run, const std::filesystem::path& file, const std::string& board) {
  if (run.complete) return;
  if (run.settings.soak_seconds) {
    Note(Format("malibench: the soak ended early{}", run.StoppedText()));
    return;
  }
  Note(Format("malibench: the run is incomplete{}\nTo finish it: malibench run --resume {}{}",
              run.StoppedText(), ShellQuote(file.string()),
              board.empty() ? "" : " --on " + ShellQuote(board)));
}

Command AddShow(CLI::App& app) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  CLI::App& flags = AddSubcommand(app, "show", "Print a saved run's table and answers again",
                                  "malibench-results");
  AddResultsPaths(flags, *paths);
  const auto every_case = std::make_shared<bool>();
  flags.add_flag("--every-case", *every_case, "List each point of a portrait's curves too");
  return {&flags, [=] { return ShowFiles(*paths, *every_case); }};
}

}  // namespace malibench

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/commands.h"
#include "model/results_file.h"
#include "report/render/summary.h"
#include "report/render/tuning.h"

namespace malibench {
namespace {

ExitCode ShowFiles(const std::vector<std::string>& paths) {
  ForEachResults(paths, [](const std::filesystem::path& file, const Run& run) {
    PrintSummary(run, "");
    NoteIfIncomplete(run, file, "");
    Note("From " + file.string());
  });
  return ExitCode::kOk;
}

}  // namespace

void PrintSummary(Run run, const std::string& board) {
  RestoreListedOrder(run);
  Document summary = run.settings.tune ? SummariseTuning(run) : Summarise(run);
  if (!board.empty()) summary[0].heading = board + ": " + summary[0].heading;
  Print(AsText(summary) + "\n");
}

void NoteIfIncomplete(const Run& run, const std::filesystem::path& file, const std::string& board) {
  if (run.complete) return;
  Note(Format("malibench: the run is incomplete{}\nTo finish it: malibench run --resume {}{}",
              run.stopped.empty() ? "." : ": " + run.stopped, ShellQuote(file.string()),
              board.empty() ? "" : " --on " + ShellQuote(board)));
}

Command AddShow(CLI::App& app) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  CLI::App& flags = AddSubcommand(app, "show", "Print a saved run's table and answers again",
                                  "malibench-results");
  AddResultsPaths(flags, *paths);
  return {&flags, [=] { return ShowFiles(*paths); }};
}

}  // namespace malibench

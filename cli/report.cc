#include "base/terminal.h"
#include "bench/run/destination.h"
#include "cli/commands.h"
#include "report/html/page.h"

namespace malibench {
namespace {

struct ReportOptions {
  std::vector<std::string> files;
  std::optional<std::string> out;
};

ExitCode WriteReport(const ReportOptions& options) {
  const std::string out = options.out.value_or("report.html");
  WriteDerived(out, options.files,
               [&](const WritePiece& write) { write(ReportPage(options.files)); });
  if (!IsStream(out)) Note("Saved " + out);
  return ExitCode::kOk;
}

}  // namespace

Command AddReport(CLI::App& app) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& flags = AddSubcommand(app, "report", "Make one HTML page of any number of runs",
                                  "malibench-results --out report.html");
  AddText(flags, "--out", "FILE", "(report.html)", options->out);
  AddResultsPaths(flags, options->files);
  return {&flags, [=] { return WriteReport(*options); }};
}

}  // namespace malibench

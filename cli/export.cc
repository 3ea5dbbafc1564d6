#include <array>

#include "base/files.h"
#include "base/terminal.h"
#include "bench/run/destination.h"
#include "cli/commands.h"
#include "report/render/exports.h"
#include "report/render/t4.h"

namespace malibench {
namespace {

enum class ExportFormat : uint8_t { kCsv, kRounds, kT4 };

struct ExportOptions {
  std::vector<std::string> files;
  ExportFormat format = ExportFormat::kCsv;
  std::optional<std::string> out;
};

ExitCode WriteExport(const ExportOptions& options) {
  if (options.out) ProtectInputs(*options.out, options.files);
  const std::string text = std::array{ExportCsv, ExportRounds, ExportT4}.at(
      static_cast<size_t>(options.format))(options.files);
  if (options.out) {
    ReplaceFile(*options.out, text);
  } else {
    PrintExactly(text);
  }
  return ExitCode::kOk;
}

}  // namespace

Command AddExport(CLI::App& app) {
  const auto options = std::make_shared<ExportOptions>();
  CLI::App& flags = AddSubcommand(app, "export", "Convert results for other tools",
                                  "malibench-results --format csv --out all.csv");
  AddChoice<ExportFormat>(flags, "--format", {"csv", "rounds", "t4"},
                          "A table, Google Benchmark JSON by round, or a tuning's trials (csv)",
                          options->format);
  AddText(flags, "--out", "FILE", "Instead of stdout", options->out);
  AddResultsPaths(flags, options->files);
  return {&flags, [=] { return WriteExport(*options); }};
}

}  // namespace malibench

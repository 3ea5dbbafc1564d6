#include "base/files.h"
#include "base/terminal.h"
#include "cli/commands.h"
#include "report/render/exports.h"

namespace malibench {

ExitCode ExportCommand(const Options& options) {
  if (options.out) ProtectInputs(*options.out, options.files);
  const std::string text = (options.format == "rounds" ? ExportRounds : ExportCsv)(options.files);
  if (options.out) {
    ReplaceFile(*options.out, text);
  } else {
    PrintExactly(text);
  }
  return ExitCode::kOk;
}

}  // namespace malibench

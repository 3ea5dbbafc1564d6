#include "base/files.h"
#include "base/terminal.h"
#include "cli/commands.h"
#include "report/render/page.h"

namespace malibench {

ExitCode ReportCommand(const Options& options) {
  const std::string out = options.out.value_or("report.html");
  ProtectInputs(out, options.files);
  ReplaceFile(out, ReportPage(options.files));
  Note("Saved " + out);
  return ExitCode::kOk;
}

}  // namespace malibench

#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/commands.h"

namespace malibench {

ExitCode ListCommand(const Options& options) {
  std::vector<std::string> lines;
  for (const Json& entry : ListCases(WithOptions({}, options).selection)) {
    lines.push_back(options.json ? JsonText(entry) : entry["name"].get<std::string>());
  }
  PrintExactly(options.json ? "[\n" + Join(lines, ",\n") + "\n]\n" : Join(lines, "\n") + "\n");
  return ExitCode::kOk;
}

}  // namespace malibench

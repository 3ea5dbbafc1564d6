#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/listing.h"
#include "cli/commands.h"

namespace malibench {

ExitCode PrintList(const ListOptions& options) {
  std::vector<std::string> lines;
  for (const Json& entry : ListCases(WithOptions(Selection(), options.selection))) {
    lines.push_back(options.json ? JsonText(entry) : entry["name"].get<std::string>());
  }
  PrintExactly(options.json ? "[\n" + Join(lines, ",\n") + "\n]\n" : Join(lines, "\n") + "\n");
  return ExitCode::kOk;
}

Command AddList(CLI::App& app) {
  const auto options = std::make_shared<ListOptions>();
  CLI::App& flags = AddSubcommand(app, "list", "List the cases; needs no device", "--preset full");
  AddSelectionFlags(flags, options->selection);
  AddJsonFlag(flags, options->json);
  return {&flags, [=] { return PrintList(*options); }, [=] { return *options; }};
}

}  // namespace malibench

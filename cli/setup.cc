#include "bench/check/setup.h"

#include "cli/commands.h"

namespace malibench {

Command AddSetup(CLI::App& app) {
  const auto only_tell = std::make_shared<bool>();
  CLI::App& flags = AddSubcommand(
      app, "setup", "Fetch Oclgrind and Mesa's Mali compiler, for check and --for", "--dry-run");
  flags.add_flag("--dry-run", *only_tell, "Only say what would be fetched");
  return {&flags, [=] { return SetUpDeskTools(*only_tell); }};
}

}  // namespace malibench

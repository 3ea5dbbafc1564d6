#include "cli/cli.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/process.h"
#include "base/terminal.h"
#include "cli/commands.h"

namespace malibench {
namespace {

// A pipe must never be given the number of a closed stdin, stdout or stderr.
void OccupyStandardDescriptors() {
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

ExitCode Dispatch(const std::vector<std::string>& arguments, const std::string& commit) {
  if (arguments == std::vector<std::string>{"agent"}) {
    CatchInterrupts();
    ServeAsAgent();
    return ExitCode::kOk;
  }
  // Under `bazel run`, relative paths still mean the user's folder.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY"))
    std::filesystem::current_path(folder);
  const auto options = ParseArguments(arguments, commit);
  if (!options) return ExitCode::kOk;
  const std::map<std::string, ExitCode (*)(const Options&)> commands = {
      {"run", RunCommand},         {"tune", RunCommand},      {"devices", DevicesCommand},
      {"list", ListCommand},       {"check", CheckCommand},   {"compile", CheckCommand},
      {"compare", CompareCommand}, {"report", ReportCommand}, {"export", ExportCommand}};
  return commands.at(options->command)(*options);
}

}  // namespace

ExitCode Reporting(const std::function<ExitCode()>& body) {
  try {
    return body();
  } catch (const Error& error) {
    Note(std::string("malibench: ") + error.what());
    return error.code();
  } catch (const std::exception& error) {
    Note(std::string("malibench: ") + error.what());
    return ExitCode::kFailed;
  }
}

ExitCode Worse(ExitCode a, ExitCode b) {
  for (const ExitCode code : {ExitCode::kInterrupted, ExitCode::kFailed, ExitCode::kBadInput}) {
    if (a == code || b == code) return code;
  }
  return std::max(a, b);
}

int Main(const std::vector<std::string>& arguments, const std::string& commit) {
  OccupyStandardDescriptors();
  return static_cast<int>(Reporting([&] { return Dispatch(arguments, commit); }));
}

}  // namespace malibench

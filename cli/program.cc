#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "base/exit_codes.h"
#include "base/files.h"
#include "base/terminal.h"
#include "bench/check/diagnostics.h"
#include "bench/program/apply.h"
#include "bench/program/capture.h"
#include "bench/program/profile.h"
#include "bench/run/destination.h"
#include "cli/commands.h"
#include "report/export/trace.h"
#include "report/text/program_text.h"

namespace malibench {
namespace {

constexpr const char* kOnOneBoard = "Run the program that is on this board, over ssh";

struct ProgramOptions {
  std::vector<std::string> boards;
  DriverOptions driver;
  bool json = false;
  std::optional<std::string> tuned;
  std::optional<std::string> trace;
  CaptureOptions capture;

  ProgramJob Job(const std::vector<std::string>& command) const {
    if (command.empty()) throw InputError("name the program after --, as in '-- ./app'.");
    return {command, boards, WithOptions(Settings{.timeout = kDiagnosisTimeout}, driver, {}, {}),
            json};
  }
};

void AddBoardFlags(CLI::App& flags, ProgramOptions& options) {
  AddRepeated(flags, "--on", "USER@HOST", kOnOneBoard,
              [&](const std::string& text) { options.boards.push_back(text); });
  AddEnvFlag(flags, options.driver);
}

ExitCode CodeAfter(const ProgramProfile& profile) {
  if (profile.wait_status != 0) return ExitCode::kFailed;
  return profile.launches == 0 ? ExitCode::kBadInput : ExitCode::kOk;
}

ExitCode PrintProfile(const ProgramOptions& options, const std::vector<std::string>& command) {
  const ProgramJob job = options.Job(command);
  ProgramProfile profile;
  const auto run = [&] {
    profile = ProfileProgram(job, options.tuned, options.trace.has_value());
    if (options.json) return PrintExactly(JsonText(ProfileAsJson(profile), 1) + "\n");
    Print("\n" + AsText(DescribeProfile(profile)));
  };
  if (!options.trace) {
    run();
    return CodeAfter(profile);
  }
  const auto run_and_trace = [&](const WritePiece& write) {
    write("");  // So that a file that cannot be written is refused before the program runs.
    run();
    write(TraceOf(profile.timeline));
  };
  WriteDerived(*options.trace, command, run_and_trace, "--trace");
  Note("Saved " + *options.trace + ", which Perfetto opens");
  return CodeAfter(profile);
}

ExitCode PrintCapture(const ProgramOptions& options, const std::vector<std::string>& command) {
  const CaptureSummary capture = CaptureProgram(options.Job(command), options.capture);
  if (capture.Kept() > 0)
    ReplaceFile(std::filesystem::path(capture.folder) / "README.txt",
                Printable(AsText(DescribeCapture(capture, SIZE_MAX))));
  if (options.json) {
    PrintExactly(JsonText(CaptureAsJson(capture), 1) + "\n");
  } else {
    constexpr size_t kMostRows = 20;
    Print("\n" + AsText(DescribeCapture(capture, kMostRows)));
  }
  return Worse(CodeAfter(capture.profile),
               capture.Kept() == 0 ? ExitCode::kBadInput : ExitCode::kOk);
}

ExitCode RunWithWinners(const ProgramOptions& options, const std::vector<std::string>& command) {
  if (!options.tuned) throw InputError("name the tuning first, as in 'apply tuned.json -- ./app'.");
  const AppliedGroups applied = ApplyWinners(options.Job(command), options.tuned.value());
  Note(Trim(AsText(DescribeApplied(applied)) + "\n" + VariablesText(applied)));
  if (!WIFSIGNALED(applied.wait_status))
    return static_cast<ExitCode>(WEXITSTATUS(applied.wait_status));
  // Its caller must see the program's signal, but no core of ours.
  const int signal = WTERMSIG(applied.wait_status);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  return static_cast<ExitCode>(128 + signal);
}

}  // namespace

Command AddProfile(CLI::App& app, const std::vector<std::string>& program) {
  const auto options = std::make_shared<ProgramOptions>();
  CLI::App& flags = AddSubcommand(app, "profile", "Where does an unchanged program's time go?",
                                  "--on rock@rk3588 -- ./app");
  AddBoardFlags(flags, *options);
  AddText(flags, "--trace", "FILE", "Save a timeline that Perfetto opens", options->trace);
  AddText(flags, "--from", "TUNED.json", "With this tuning's groups, as under apply",
          options->tuned);
  AddJsonFlag(flags, options->json);
  return {&flags, [options, &program] { return PrintProfile(*options, program); }};
}

Command AddCapture(CLI::App& app, const std::vector<std::string>& program) {
  using Text = const std::string&;
  const auto options = std::make_shared<ProgramOptions>();
  CaptureOptions& capture = options->capture;
  CLI::App& flags = AddSubcommand(app, "capture", "Save a program's launches as manifests",
                                  "--out app/ -- ./app");
  AddValue(flags, "--out", "FOLDER", "A new folder, which will hold your data",
           [&capture](Text text) { capture.folder = text; })
      ->required();
  AddRepeated(flags, "--kernel", "NAME", "Only these kernels; * stands for any text",
              [&capture](Text text) { capture.kernels.push_back(text); });
  AddValue(flags, "--count", "N", "Keep so many of the costliest launches (500)",
           [&capture](Text text) { capture.count = WholeNumberOf("--count", text, 1, 500); });
  AddValue(flags, "--max-size", "SIZE", "Of all the data (2GiB)",
           [&capture](Text text) { capture.most_bytes = ParseSize(text); });
  AddValue(flags, "--tolerance", "SHARE", "How far off a real output may be, such as 1e-5 (0)",
           [&capture](Text text) { capture.tolerance = NumberOf("--tolerance", text, 0, 0.1); });
  AddMachineFlags(flags, options->boards, options->driver);
  flags.get_option("--on")->description(kOnOneBoard);
  AddJsonFlag(flags, options->json);
  return {&flags, [options, &program] { return PrintCapture(*options, program); }};
}

Command AddApply(CLI::App& app, const std::vector<std::string>& program) {
  const auto options = std::make_shared<ProgramOptions>();
  CLI::App& flags = AddSubcommand(app, "apply", "Run a program with the group sizes of a tuning",
                                  "tuned.json -- ./app");
  AddValue(flags, "tuned", "TUNED.json", "The tuning of the program's capture",
           [&tuned = options->tuned](const std::string& text) { tuned = text; });
  AddBoardFlags(flags, *options);
  return {&flags, [options, &program] { return RunWithWinners(*options, program); }};
}

}  // namespace malibench

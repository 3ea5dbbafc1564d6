#include <cmath>

#include "base/format.h"
#include "base/text.h"
#include "bench/run/job.h"
#include "cli/cli.h"
#include "cli/commands.h"
#include "cli/run_printer.h"
#include "report/answers/answers.h"
#include "report/answers/endurance.h"
#include "report/portrait/portrait.h"

namespace malibench {
namespace {

// For tune too, which is a run with a full search, and for soak, which is one that goes on.
struct RunOptions {
  RunJob job;
  bool json = false;
  bool every_case = false;
};

// Google Benchmark's syntax: seconds, with or without an "s", or a number of iterations and an "x".
void SetMinTime(SamplingOptions& sampling, const std::string& text) {
  const char* flag = "--benchmark_min_time";
  if (text.ends_with('x')) {
    sampling.iterations = WholeNumberOf(flag, text.substr(0, text.size() - 1), 1, 1e6);
  } else {
    sampling.min_time =
        NumberOf(flag, text.ends_with('s') ? text.substr(0, text.size() - 1) : text, 0, 3600);
  }
}

// "90s", "5m" or "2h". Nothing for a number without one of those units.
void SetSoakLength(SamplingOptions& sampling, const std::string& text) {
  sampling.soak_seconds = SecondsIn(text);
  if (sampling.soak_seconds >= 1.0 && sampling.soak_seconds <= kLongestSoakSeconds) return;
  throw InputError(Format("--for takes a time from 1s to 48h, such as 90s, 10m or 2h, not '{}'.",
                          Excerpt(text)));
}

void AddMeasuringFlags(CLI::App& flags, RunJob& job) {
  using Text = const std::string&;
  SamplingOptions& sampling = job.sampling;
  AddSelectionFlags(flags, job.selection);
  AddDeviceFlags(flags, job.targets, job.driver);
  AddValue(flags, "--size", "SIZE", "Of one array, such as 32MiB, or a grid: 1920x1080",
           [&](Text text) { SetSize(sampling, text); });
  AddText(flags, "--out", "PATH", "The results file, or a folder (malibench-results/)", job.out);
  AddText(flags, "--resume", "FILE", "Finish an incomplete run", job.resume);
  AddText(flags, "--label", "NAME", "Names the device in comparisons and history", job.label);
  AddPairs(flags, "--context", "KEY=VALUE", "Recorded in the file, such as commit=1a2b",
           "commit=1a2b", job.context);
  AddExpectFlag(flags, job.expect);
  AddValue(flags, "--rounds", "N", "Each in a fresh process; use 10 for a gate (1)",
           [&](Text text) { sampling.rounds = WholeNumberOf("--rounds", text, 1, 1000); });
  AddValue(flags, "--seed", "N", "For the order of cases in rounds",
           [&](Text text) { sampling.seed = WholeNumberOf("--seed", text, 0, 1e9); });
  AddValue(flags, "--cool-down", "SECONDS", "The longest rest for a hot board (20)",
           [&](Text text) { sampling.cool_down = NumberOf("--cool-down", text, 0, 3600); });
  AddValue(flags, "--benchmark_min_time", "2s|100x", "Sample each case for so long, or so often",
           [&](Text text) { SetMinTime(sampling, text); });
}

ExitCode RunAndPrint(const RunOptions& options) {
  const auto conclude = [](Run& run) {
    run.answers = Answers(run);
    run.findings = Findings(run);
    run.portrait = DrawPortrait(run);
    JudgeSoaks(run);
  };
  RunPrinter printer(options.job.targets, options.json, options.every_case);
  const ExitCode code =
      CarryOut(options.job, conclude, std::bind_front(&RunPrinter::Show, &printer));
  printer.Finish();
  return code;
}

enum class Purpose : uint8_t { kRun, kTune, kSoak };

Command MeasuringCommand(CLI::App& flags, const std::string& commit, Purpose purpose) {
  const bool tune = purpose == Purpose::kTune;
  const auto options = std::make_shared<RunOptions>();
  options->job = {.version = kVersion, .commit = commit, .tune = tune};
  AddMeasuringFlags(flags, options->job);
  AddJsonFlag(flags, options->json);
  if (tune) {
    AddBudgetFlag(flags, "Configurations, or time, for each case (200 for a manifest)",
                  options->job.sampling);
  }
  if (!tune)
    AddText(flags, "--from", "TUNED.json", "Time the winners of this tuning", options->job.from);
  if (purpose == Purpose::kRun) {
    flags.add_flag("--energy", options->job.sampling.energy, "Measure power too: about 5 s a case");
    flags.add_flag("--every-case", options->every_case, "Print the whole table, with the answers");
  }
  if (purpose == Purpose::kSoak) {
    options->job.sampling.soak_seconds = 600;
    AddValue(flags, "--for", "TIME", "For all the cases together, which take turns (10m)",
             [&sampling = options->job.sampling](const std::string& text) {
               SetSoakLength(sampling, text);
             });
    flags.remove_option(flags.get_option("--resume"));
  }
  return {&flags, [=] { return RunAndPrint(*options); },
          [=] { return ListOptions{options->job.selection, options->json}; }};
}

}  // namespace

Command AddRun(CLI::App& app, const std::string& commit) {
  CLI::App& flags = AddSubcommand(app, "run", "Measure, check and save; the default command",
                                  "--filter 'gather|scatter' --size 32MiB");
  return MeasuringCommand(flags, commit, Purpose::kRun);
}

Command AddTune(CLI::App& app, const std::string& commit) {
  CLI::App& flags =
      AddSubcommand(app, "tune", "Find the best shape or configuration of the selected cases",
                    "--filter stencil/vectorised");
  return MeasuringCommand(flags, commit, Purpose::kTune);
}

Command AddSoak(CLI::App& app, const std::string& commit) {
  CLI::App& flags =
      AddSubcommand(app, "soak", "Run without rest, and follow speed, clocks, heat and power",
                    "--for 10m --on odroid@xu4");
  return MeasuringCommand(flags, commit, Purpose::kSoak);
}

}  // namespace malibench

#include "bench/run/run.h"

#include <random>

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/devices.h"
#include "cli/cli.h"
#include "cli/commands.h"
#include "model/results_file.h"
#include "report/render/summary.h"

namespace malibench {
namespace {

Json UserContext(const Options& options) {
  Json context = Json::object();
  for (const std::string& pair : options.context) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError(Format("--context takes KEY=VALUE, not '{}'.", Excerpt(pair)));
    }
    context[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return context;
}

Run NewRun(const Options& options) {
  Settings defaults{.seed = std::random_device()() % 1'000'000'000,
                    .tune = options.command == "tune"};
  if (defaults.tune) defaults.timeout = 3600;
  return {.context = UserContext(options),
          .version = kVersion,
          .commit = options.own_commit,
          .label = options.label.value_or(""),
          .settings = WithOptions(defaults, options)};
}

Run ResumedRun(const Options& options, const std::string& file) {
  Run run = ReadResults(file);
  const auto refuse = [&](const std::string& what) {
    throw InputError(Format("cannot resume {} with another {}. Leave that out, or start a new run.",
                            file, what));
  };
  if (options.hosts.size() > 1 || options.device == "all") refuse("device as well");
  if (options.out && options.out != file) refuse("--out");
  if (options.label && options.label != run.label) refuse("--label");
  if (run.version != kVersion) refuse("version of malibench than " + run.version);
  const Json context = UserContext(options);
  for (const auto& own : context.items()) {
    if (run.context.value(own.key(), Json()) != own.value()) refuse("--context");
  }
  Settings settings = WithOptions(run.settings, options);
  settings.tune = settings.tune || options.command == "tune";
  // How long to wait changes nothing that is measured.
  run.settings.timeout = settings.timeout;
  run.settings.cool_down = settings.cool_down;
  const Json differences = Json::diff(run.settings, settings);
  if (!differences.empty())
    refuse("setting for " + differences[0]["path"].get<std::string>().substr(1));
  return run;
}

Destination DestinationFor(const Options& options, bool several) {
  if (options.resume) return {*options.resume, false};
  if (!options.out) return {"malibench-results"};
  if (options.out->empty()) throw InputError("--out is empty. Name a file or a folder.");
  if (options.suite) ProtectInputs(*options.out, {*options.suite});
  std::error_code error;
  return {*options.out, several || options.out->ends_with('/') ||
                            std::filesystem::is_directory(*options.out, error)};
}

void Show(const FinishedRun& finished, const Options& options, const std::string& host) {
  const Run& run = finished.run;
  if (options.json) {
    PrintExactly(ResultsText(run));
  } else {
    Document summary = run.settings.tune ? SummariseTuning(run) : Summarise(run);
    if (!host.empty()) summary[0].heading = host + ": " + summary[0].heading;
    Print(AsText(summary) + "\n");
  }
  if (!run.complete) {
    Note(Format("malibench: the run is incomplete: {}\nTo finish it: malibench run --resume {}{}",
                run.stopped, ShellQuote(finished.file.string()),
                host.empty() ? "" : " --on " + ShellQuote(host)));
  }
  Note("Saved " + finished.file.string());
}

}  // namespace

ExitCode RunCommand(const Options& options) {
  const Run start = options.resume ? ResumedRun(options, *options.resume) : NewRun(options);
  return OnEachMachine(options, [&](Machine& machine, const std::string& host) {
    const Discovery discovery = DiscoverOn(machine, start.settings);
    std::string wanted = options.device.value_or("");
    for (size_t i = 0; i < discovery.devices.size() && options.resume && !options.device; ++i) {
      if (discovery.devices[i].device.Title() == start.device.Title()) wanted = std::to_string(i);
    }
    const std::vector<FoundDevice> devices = ChooseDevices(discovery, wanted);
    const bool boards = options.hosts.size() > 1;
    const Destination destination = DestinationFor(options, boards || wanted == "all");
    ExitCode code = ExitCode::kOk;
    for (size_t i = 0; i < devices.size() && code != ExitCode::kInterrupted; ++i) {
      Run run = start;
      // One label for several devices would merge their histories.
      if (devices.size() > 1 && !run.label.empty()) run.label += Format(" #{}", i + 1);
      if (boards)
        run.label = (run.label.empty() ? devices[i].device.Title() : run.label) + " on " + host;
      code = Worse(code, Reporting([&] {
                     const FinishedRun finished =
                         RunOnDevice(machine, devices[i], run, destination);
                     Show(finished, options, host);
                     return finished.code;
                   }));
    }
    return code;
  });
}

}  // namespace malibench

#include "bench/run/run.h"

#include <array>
#include <ctime>

#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/rounds.h"
#include "model/results_file.h"

namespace malibench {
namespace {

std::string UtcNow(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), format, &parts);
  return text.data();
}

void RequireSame(const char* what, const std::string& then, const std::string& now) {
  if (then == now) return;
  throw InputError(
      Format("cannot resume with another {}: the file has '{}', and this is '{}'. Start a new run, "
             "or give --on if the file is a board's.",
             what, then, now));
}

void Begin(Run& run, const FoundDevice& device, Session& session) {
  const bool resumed = !run.device.name.empty();
  if (resumed) {
    RequireSame("device", run.device.Title(), device.device.Title());
    RequireSame("driver", run.driver.Title(), device.driver.Title());
  }
  Survey survey = session.Require(SurveyRequest{}, DiscoveryTimeout(run.settings));
  Json::object_t& context = survey.context;
  if (resumed) {
    RequireSame("machine", JsonText(run.context["host_name"]), JsonText(context["host_name"]));
    run.stopped.clear();
    return;
  }
  context["date"] = UtcNow("%Y-%m-%dT%H:%M:%S+00:00");
  for (const auto& own : run.context.items()) {
    if (context.emplace(own.key(), own.value()).second) continue;
    throw InputError(
        Format("the context key '{}' is Google Benchmark's own. Choose another.", own.key()));
  }
  run.context = context;
  run.device = device.device;
  run.driver = device.driver;
  run.quirks = device.quirks;
  run.board = survey.board;
  for (const ClockState& clock : {run.board.gpu, run.board.memory}) {
    if (!clock.pin_command) continue;
    run.warnings.push_back(
        Format("the {} clock varies with load. To pin it: {}", clock.name, *clock.pin_command));
  }
}

ExitCode CodeFor(const Run& run) {
  if (!run.complete || std::ranges::any_of(run.outcomes, &Outcome::IsFault))
    return ExitCode::kFailed;
  if (std::ranges::any_of(run.outcomes, &Outcome::measured)) return ExitCode::kOk;
  Note("malibench: nothing was measured, since the device supports none of the selected cases.");
  return ExitCode::kBadInput;
}

}  // namespace

FinishedRun RunOnDevice(Machine& machine, const FoundDevice& device, Run run,
                        const Destination& destination, const Conclude& conclude) {
  Session session(machine, device, run.settings);
  Begin(run, device, session);
  session.Vet();
  std::filesystem::path file = destination.path;
  const auto save = [&] {
    conclude(run);
    ReplaceFile(file, ResultsText(run));
  };
  // The first save proves that the place can be written, before anything is measured.
  if (destination.is_folder) {
    file = CreateNewFile(file / Format("{}-{}.json", Slug(run.Title()), UtcNow("%Y%m%d-%H%M%S")),
                         ResultsText(run));
  } else {
    save();
  }
  ExitCode code = ExitCode::kOk;
  try {
    RunRounds(session, run, save);
    code = CodeFor(run);
  } catch (const Error& error) {
    run.stopped = error.what();
    code = error.code();
    // A wrong result must not pass for a board that is off.
    if (code == ExitCode::kNoDevice && std::ranges::any_of(run.outcomes, &Outcome::IsFault))
      code = ExitCode::kFailed;
  }
  try {
    save();
  } catch (const InputError& error) {
    Note(Format("malibench: {} The file keeps what was saved before.", error.what()));
    code = ExitCode::kBadInput;
  }
  return {std::move(run), file, code};
}

}  // namespace malibench

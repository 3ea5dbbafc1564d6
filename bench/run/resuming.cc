#include "bench/run/resuming.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"

namespace malibench {
namespace {

bool WasEverWrong(const Outcome& outcome) {
  const auto is_wrong = [](const TrialRecord& trial) {
    return trial.fault && trial.fault->status == NotMeasured::kWrongResult;
  };
  return outcome.not_measured()->status == NotMeasured::kWrongResult ||
         (outcome.search && std::ranges::any_of(outcome.search->trials, is_wrong));
}

}  // namespace

void CheckSavedSettings(const Settings& settings, const std::string& file) {
  const auto check = [&](const char* key, std::optional<double> value, double least, double most) {
    if (!value || (*value >= least && *value <= most)) return;
    throw InputError(Format(
        "cannot resume {}: its setting '{}' is {:g}, and must be from {:g} to {:g}. Put it back, "
        "or start a new run.",
        file, key, *value, least, most));
  };
  check("timeout", settings.timeout, 0.001, 1e6);
  check("cool_down", settings.cool_down, 0, 3600);
  check("min_time", settings.min_time, 0, 3600);
  check("iterations", settings.iterations, 1, 1e6);
  check("seed", settings.seed, 0, 1e9);
  check("budget_trials", settings.budget_trials, 1, kMaxTrials);
  check("budget_seconds", settings.budget_seconds, 1e-9, 1e12);
  check("size", settings.size, 4, 1e18);
  if (const auto& grid = settings.grid) {
    for (const uint32_t side : *grid) check("grid", side, 1, 65536);
    const double bytes = 4.0 * (*grid)[0] * (*grid)[1];
    check("size", settings.size.value_or(0), bytes, bytes);
  }
}

void RecordBuild(Run& run, const std::string& version, const std::string& commit) {
  if ((version == run.version && commit == run.commit) ||
      (run.complete && std::ranges::none_of(run.outcomes, &Outcome::IsFault)))
    return;
  const std::string warning =
      Format("the run was begun by build {} of malibench {}, and resumed by build {} of {}",
             Excerpt(run.commit), Excerpt(run.version), commit, version);
  Warn(warning);
  AddOnce(run.warnings, warning);
}

std::set<std::string> ReopenFailures(Run& run) {
  std::set<std::string> names;
  for (const Outcome& outcome : run.outcomes) {
    // An unfinished search goes on by itself.
    if (!outcome.IsFault() || (outcome.search && !outcome.search->finished)) continue;
    if (WasEverWrong(outcome)) {
      Note(Format("{} gave a wrong result, which stands. Only a new run tries it again.",
                  outcome.name()));
      continue;
    }
    const std::string reason = Excerpt(OneLine(outcome.not_measured()->reason), 200);
    Note(Format("Trying {} again, which failed: {}", outcome.name(), reason));
    AddOnce(run.warnings,
            Format("{} was tried again on resuming. It had failed: {}", outcome.name(), reason));
    names.insert(outcome.name());
    run.complete = false;
  }
  std::erase_if(run.outcomes, [&](const Outcome& one) { return names.contains(one.name()); });
  // It may now settle on another shape than the one that others were timed beside.
  for (Outcome& outcome : run.outcomes) {
    if (auto* measured = std::get_if<Measurement>(&outcome.result))
      std::erase_if(measured->contrasts,
                    [&](const Contrast& contrast) { return names.contains(contrast.against); });
  }
  return names;
}

}  // namespace malibench

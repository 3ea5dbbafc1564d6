
#include <algorithm>

#include "base/text.h"
#include "model/migrations/migrations.h"

namespace malibench {
namespace {

// An atomic scatter is no remedy, and its small arrays made it look like the best one.
void SplitOffAtomicScatters(std::vector<Chart>& charts) {
  const auto remedies = std::ranges::find(charts, "Remedies for a slow scatter", &Chart::title);
  if (remedies == charts.end()) return;
  const auto is_atomic = [](const LabelledCase& one) {
    return one.name.starts_with("scatter/atomic/");
  };
  Chart atomic = *remedies;
  atomic.title = "Atomic scatter";
  std::erase_if(atomic.points, [&](const LabelledCase& one) { return !is_atomic(one); });
  if (std::erase_if(remedies->points, is_atomic) > 0) charts.insert(remedies + 1, atomic);
}

// Its faults had only their words.
void NameCauses(SearchRecord& search) {
  for (TrialRecord& trial : search.trials) {
    if (!trial.fault || trial.fault->cause != NotMeasured::kOther) continue;
    if (Contains(trial.fault->reason, "timed out after"))
      trial.fault->cause = NotMeasured::kTimeout;
    if (Contains(trial.fault->reason, "CL_BUILD_PROGRAM_FAILURE"))
      trial.fault->cause = NotMeasured::kBuild;
  }
}

// A tuning of shapes had no final, and kept only its ranking.
SearchRecord SearchOfShapes(const Measurement& measured) {
  constexpr double kTie = 0.01;
  SearchRecord search{.trials = measured.ranking, .finished = true};
  const double best = measured.TimeAt(*measured.config).value_or(search.Ranking()[0].time);
  for (const TrialRecord& trial : search.Ranking()) {
    if (trial.config != measured.config &&
        trial.time <= best * (1 + std::max(kTie, measured.times.noise)))
      search.ties.push_back(trial.config);
  }
  return search;
}

}  // namespace

void UpgradeRunOfRelease02(Run& run) {
  // Resuming would refuse the name of this quirk.
  run.settings.quirks.erase("keep-programs");
  SplitOffAtomicScatters(run.report_spec.charts);
  for (Outcome& outcome : run.outcomes) {
    if (outcome.search) NameCauses(*outcome.search);
    auto* measured = std::get_if<Measurement>(&outcome.result);
    if (measured == nullptr) continue;
    if (measured->check != CheckKind::kHost && !measured->work.sizes)
      measured->work.sizes.emplace();
    if (run.settings.tune && !outcome.search && measured->config && !measured->ranking.empty() &&
        !run.IsLimit(outcome.name()))
      outcome.search = SearchOfShapes(*measured);
  }
  for (Question& question : run.report_spec.questions) {
    if (question.asks == "What does a random gather cost against stream output?")
      question.headline = Question::kGatherCost;
  }
}

}  // namespace malibench

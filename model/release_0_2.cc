#include "model/release_0_2.h"

#include <algorithm>

namespace malibench {
namespace {

// An atomic scatter is no remedy, and its small arrays made it look like the best one.
void SplitOffAtomicScatters(std::vector<Chart>& charts) {
  const auto remedies = std::ranges::find(charts, "Remedies for a slow scatter", &Chart::title);
  if (remedies == charts.end()) return;
  const auto is_atomic = [](const Mention& one) { return one.name.starts_with("scatter/atomic/"); };
  Chart atomic = *remedies;
  atomic.title = "Atomic scatter";
  std::erase_if(atomic.points, [&](const Mention& one) { return !is_atomic(one); });
  if (std::erase_if(remedies->points, is_atomic) > 0) charts.insert(remedies + 1, atomic);
}

}  // namespace

void UpgradeRunOfRelease02(Run& run) {
  // Resuming would refuse the name of this quirk.
  run.settings.quirks.erase("keep-programs");
  SplitOffAtomicScatters(run.inquiry.charts);
  for (Question& question : run.inquiry.questions) {
    if (question.asks == "What does a random gather cost against stream output?")
      question.headline = Question::kGatherCost;
  }
}

}  // namespace malibench

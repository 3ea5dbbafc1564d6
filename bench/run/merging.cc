#include "bench/run/merging.h"

#include <algorithm>

namespace malibench {
namespace {

// More would swell the file, and narrow no interval by much.
constexpr size_t kMostContrastRounds = 100;

bool LacksRound(const Contrast& contrast, uint32_t round) {
  return contrast.rounds.size() < std::min<size_t>(round + 1, kMostContrastRounds);
}

void AddContrasts(Measurement& known, const Measurement& fresh, uint32_t round) {
  for (const Contrast& contrast : fresh.contrasts) {
    const auto own = std::ranges::find(known.contrasts, contrast.against, &Contrast::against);
    if (own == known.contrasts.end()) {
      known.contrasts.push_back(contrast);
    } else if (LacksRound(*own, round)) {
      own->rounds.push_back(contrast.rounds[0]);
      own->throttled = own->throttled || contrast.throttled;
    }
  }
}

void WarnOfThrottling(Run& run) {
  const std::string warning =
      "this device throttles under sustained load. The rows that it touched are marked";
  if (std::ranges::find(run.warnings, warning) == run.warnings.end())
    run.warnings.push_back(warning);
}

}  // namespace

bool IsDue(const Run& run, const std::string& name, uint32_t round) {
  const Outcome* outcome = run.Find(name);
  return outcome == nullptr || (outcome->search && !outcome->search->finished) ||
         (outcome->measured() != nullptr && outcome->measured()->round_times.size() <= round);
}

bool MustMeet(const Run& run, const std::string& subject, const std::string& against,
              uint32_t round) {
  if (subject == against || run.Measured(subject) == nullptr || run.Measured(against) == nullptr)
    return false;
  const auto contrast = run.SideBySide(subject, against);
  return !contrast || LacksRound(*contrast, round);
}

void Merge(Run& run, const Outcome& outcome, uint32_t round,
           const std::vector<std::string>& order) {
  const Measurement* fresh = outcome.measured();
  if (fresh != nullptr && (fresh->rested || fresh->throttled)) WarnOfThrottling(run);
  const auto known = std::ranges::find(run.outcomes, outcome.name(), &Outcome::name);
  if (known == run.outcomes.end()) {
    const auto rank = [&](const Outcome& one) { return std::ranges::find(order, one.name()); };
    run.outcomes.insert(std::ranges::upper_bound(run.outcomes, rank(outcome), {}, rank), outcome);
    return;
  }
  auto* earlier = std::get_if<Measurement>(&known->result);
  if (earlier == nullptr) return;
  if (fresh == nullptr) {
    known->result = outcome.result;
    return;
  }
  AddContrasts(*earlier, *fresh, round);
  if (!IsDue(run, outcome.name(), round)) return;
  earlier->AddRound(*fresh);
  earlier->core_share = std::min(earlier->core_share, fresh->core_share);
  if (fresh->rested) earlier->MarkRested();
  earlier->RemarkOnNoise();
}

}  // namespace malibench

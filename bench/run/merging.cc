#include "bench/run/merging.h"

#include <algorithm>

#include "base/lists.h"

namespace malibench {
namespace {

// More would swell the file, and narrow no interval by much.
constexpr size_t kMostContrastRounds = 100;

bool LacksRound(const Contrast& contrast, uint32_t round) {
  return contrast.rounds.size() < std::min<size_t>(round + 1, kMostContrastRounds);
}

void AddContrast(Measurement& subject, const Contrast& contrast, uint32_t round) {
  Contrast* own = FindBy(subject.contrasts, contrast.against, &Contrast::against);
  if (own == nullptr) return subject.contrasts.push_back(contrast);
  if (!LacksRound(*own, round)) return;
  own->rounds.push_back(contrast.rounds[0]);
  own->throttled = own->throttled || contrast.throttled;
}

Measurement* RowOf(Run& run, const Outcome& outcome) {
  return std::get_if<Measurement>(&FindBy(run.outcomes, outcome.name(), &Outcome::name)->result);
}

}  // namespace

bool IsDue(const Run& run, const std::string& name, uint32_t round) {
  const Outcome* outcome = run.Find(name);
  return outcome == nullptr || (outcome->search && !outcome->search->finished) ||
         (outcome->measured() != nullptr && outcome->measured()->times.medians.size() <= round);
}

bool MustBeTimedTogether(const Run& run, const std::string& subject, const std::string& against,
                         uint32_t round) {
  if (subject == against || run.Measured(subject) == nullptr || run.Measured(against) == nullptr)
    return false;
  const auto contrast = run.SideBySide(subject, against);
  return !contrast || LacksRound(*contrast, round);
}

void Replace(Run& run, const Outcome& outcome, const Cases& cases) {
  const Measurement* measured = outcome.measured();
  if (measured != nullptr && (measured->rested || measured->throttled))
    AddOnce(run.warnings,
            "this device throttles under sustained load. The rows that it touched are marked");
  if (Outcome* earlier = FindBy(run.outcomes, outcome.name(), &Outcome::name)) {
    *earlier = outcome;
    return;
  }
  const auto rank = [&](const Outcome& one) { return IndexOf(cases, one.name(), &Case::name); };
  run.outcomes.insert(std::ranges::upper_bound(run.outcomes, rank(outcome), {}, rank), outcome);
}

void Merge(Run& run, const TrialResults& results, uint32_t round, const Cases& cases) {
  for (const auto& [trial_index, fresh] : results.outcomes) {
    const Outcome* earlier = run.Find(fresh.name());
    Outcome merged = earlier != nullptr ? *earlier : fresh;
    if (auto* row = std::get_if<Measurement>(&merged.result);
        row != nullptr && earlier != nullptr) {
      if (fresh.measured() == nullptr) {
        merged.result = fresh.result;
      } else if (IsDue(run, fresh.name(), round)) {
        row->AddRound(*fresh.measured());
      }
    }
    Replace(run, merged, cases);
  }
  for (const TrialPair& pair : results.pairs) {
    const Outcome& subject = results.outcomes.at(pair.subject);
    if (Measurement* row = RowOf(run, subject); row != nullptr && subject.measured() != nullptr)
      AddContrast(
          *row,
          {results.outcomes.at(pair.against).name(), {pair.turns}, subject.measured()->throttled},
          round);
  }
}

}  // namespace malibench

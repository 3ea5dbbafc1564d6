#include "bench/run/finals.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

// The first's time over the second's, as it is stored with the earlier of the two.
PairedTurns Between(const std::vector<Outcome>& outcomes, size_t first, size_t second) {
  if (first == second) return {};
  const Contrast* contrast = outcomes[std::min(first, second)].measured()->ContrastWith(
      std::to_string(std::max(first, second)));
  if (contrast == nullptr)
    throw NoDeviceError("the worker's reply lacks a comparison of two finalists.");
  PairedTurns turns = contrast->rounds[0];
  if (first > second) turns.ratio = 1 / turns.ratio;
  return turns;
}

}  // namespace

std::vector<Configuration> FinalistsOf(const SearchRecord& search) {
  constexpr size_t kMost = 6;
  constexpr double kInReach = 1.25;
  const std::vector<Trial> ranking = search.Ranking();
  std::vector<Configuration> configs;
  if (!search.attempts[0].fault) configs.push_back(search.attempts[0].config);
  for (size_t i = 0; i < std::min(kMost, ranking.size()); ++i) {
    // A trial is only a glance, so the runners-up always meet the leader.
    const bool has_chance = i < 3 || ranking[i].time <= kInReach * ranking[0].time;
    if (has_chance && ranking[i].config != search.attempts[0].config)
      configs.push_back(ranking[i].config);
  }
  return configs;
}

Measurement JudgeFinal(const std::vector<Configuration>& configs,
                       const std::vector<Outcome>& outcomes, SearchRecord& search) {
  size_t best = 0;
  for (size_t i = 1; i < outcomes.size(); ++i)
    best = Between(outcomes, i, best).ratio < 1 ? i : best;
  Measurement winner = *outcomes[best].measured();
  std::vector<Attempt*> finalists;
  finalists.reserve(configs.size());
  for (const Configuration& config : configs)
    finalists.push_back(&*std::ranges::find(search.attempts, config, &Attempt::config));
  // The trials were timed against each other, at whatever clock the first of them met.
  const double scale = winner.Time() / finalists[best]->time;
  for (Attempt& attempt : search.attempts) attempt.time *= scale;
  search.finalists = static_cast<uint32_t>(outcomes.size());
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const PairedTurns turns = Between(outcomes, i, best);
    finalists[i]->time = winner.Time() * turns.ratio;
    finalists[i]->noise = outcomes[i].measured()->noise;
    if (i != best && EstimateOf({turns}, search.finalists).Judge() != Verdict::kSlower)
      search.ties.push_back(finalists[i]->config);
  }
  if (best != 0 && !search.attempts[0].fault) search.gain = Between(outcomes, best, 0);
  winner.contrasts.clear();
  return winner;
}

NotMeasured WhyNoWinner(const SearchRecord& search, const std::string& check) {
  const auto with = [&](NotMeasured::Status status) {
    return std::ranges::find_if(search.attempts, [=](const Attempt& one) {
      return one.fault && one.fault->status == status;
    });
  };
  auto example = with(NotMeasured::kWrongResult);
  const bool wrong = example != search.attempts.end();
  if (!wrong) example = with(NotMeasured::kFailed);
  if (example == search.attempts.end()) example = search.attempts.begin();
  NotMeasured fault = example->fault.value_or(NotMeasured());
  if (search.attempts.size() == 1) return fault;
  return {fault.status,
          Format("none of {} configurations was measured{}. With {}: {}", search.attempts.size(),
                 wrong ? Format(", so doubt {} too", CheckedAgainst(check)) : "",
                 example->config.Named(), fault.reason)};
}

}  // namespace malibench

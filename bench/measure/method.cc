#include "bench/measure/method.h"

#include <algorithm>
#include <set>

#include "bench/measure/checked_launch.h"

namespace malibench {
namespace {

using Rankings = std::vector<std::vector<Ranked*>>;

// A twin's winner may prove faster than a case's own, and must then be that case's result too.
std::vector<std::vector<Candidate*>> Finalists(const Rankings& rankings) {
  std::set<const Ranked*> winners;
  for (const auto& ranking : rankings) winners.insert(ranking[0]);
  std::vector<std::vector<Candidate*>> field;
  for (const auto& ranking : rankings) {
    field.emplace_back();
    for (Ranked* row : ranking) {
      if (winners.contains(row)) field.back().push_back(&row->candidate);
    }
  }
  return field;
}

std::vector<Duel> Duels(const std::vector<Contestant>& contestants,
                        const std::vector<Match>& matches) {
  std::vector<Duel> duels;
  for (const Match& match : matches) {
    const Contestant& subject = contestants[match.subject];
    const Contestant& against = contestants[match.against];
    const bool by_bytes = !match.by_time && subject.moves_bytes && against.moves_bytes;
    const double factor = by_bytes ? subject.cost_per_time / against.cost_per_time
                                   : subject.time_scale / against.time_scale;
    if (match.asked) duels.push_back({match.subject, match.against, factor});
  }
  return duels;
}

// A search knows only ratios. They become times by way of its winner's samples.
std::vector<Trial> Trials(const std::vector<Ranked*>& ranking, const Sampler& sampler) {
  const double unit = sampler.Of(ranking[0]->candidate).Summary().time / ranking[0]->score;
  std::vector<Trial> trials;
  for (Ranked* row : ranking) {
    Trial& trial = trials.emplace_back(Trial{row->candidate.config, row->score * unit, row->noise});
    if (std::ranges::find(sampler.candidates(), &row->candidate) == sampler.candidates().end())
      continue;
    const Timing timing = sampler.Of(row->candidate).Summary();
    trial.time = timing.time;
    trial.noise = timing.noise;
  }
  std::ranges::stable_sort(trials, {}, &Trial::time);
  return trials;
}

}  // namespace

Proceedings Method::Sit(const std::vector<Contestant>& contestants,
                        const std::vector<Match>& matches, const SearchLimits& search_limits,
                        const SamplingLimits& sampling_limits) {
  Search search(launcher_, contestants, search_limits);
  Rankings rankings;
  for (const Contestant& contestant : contestants) rankings.push_back(search.Ranking(contestant));

  std::optional<Sampler> sampler;
  const auto sample = [&](bool stop_if_throttled) {
    sampler.emplace(launcher_, Finalists(rankings), Duels(contestants, matches), sampling_limits);
    sampler->Run(thermostat_, stop_if_throttled);
  };
  Proceedings proceedings;
  sample(thermostat_.RestsHelp());
  if (thermostat_.throttling() && thermostat_.RestsHelp()) {
    thermostat_.Rest();
    sample(false);
    thermostat_.CountRest();
    proceedings.rested = true;
  }
  proceedings.board = thermostat_.board();
  proceedings.throttling = thermostat_.throttling();
  proceedings.low_clock = thermostat_.LowClock();

  // The checks come last, since the device idles while they read its arrays.
  for (size_t i = 0; i < contestants.size(); ++i) {
    const Candidate& fastest = sampler->Fastest(i);
    launcher_.world().Focus(fastest.seat);
    proceedings.timed.push_back({fastest.config, sampler->Of(fastest).Summary(),
                                 Trials(rankings[i], *sampler), search.Losses(contestants[i]),
                                 fastest.work->PreparationTime(fastest.config)});
  }
  std::set<const Candidate*> checked;
  for (size_t i = 0; i < contestants.size(); ++i) {
    Candidate& fastest = sampler->Fastest(i);
    if (!contestants[i].vouched_for && checked.insert(&fastest).second)
      CheckLikeTimed(launcher_, fastest, proceedings.timed[i].timing);
  }
  // A tuning reports the losers too.
  for (const auto& ranking : search_limits.every_shape ? rankings : Rankings{}) {
    for (Ranked* row : ranking) {
      if (checked.insert(&row->candidate).second) CheckOutput(launcher_, row->candidate);
    }
  }
  for (const Match& match : matches) {
    proceedings.paired.push_back(sampler->Of(sampler->Fastest(match.subject))
                                     .Against(sampler->Of(sampler->Fastest(match.against))));
  }
  return proceedings;
}

}  // namespace malibench

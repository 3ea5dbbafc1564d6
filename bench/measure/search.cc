#include "bench/measure/search.h"

#include <algorithm>
#include <set>

namespace malibench {
namespace {

// A later time for a shape replaces the earlier one.
void Rank(std::vector<Trial>& ranking, const Trial& timed) {
  std::erase_if(ranking, [&](const Trial& known) { return known.config == timed.config; });
  ranking.insert(std::ranges::upper_bound(ranking, timed.time, {}, &Trial::time), timed);
}

// The leaders that lie within `margin` times the best, or none if the best has no rival.
std::vector<Trial> Contenders(std::vector<Trial> ranking, double margin, size_t most) {
  const double slowest = margin * ranking[0].time;
  std::erase_if(ranking, [&](const Trial& one) { return one.time > slowest; });
  ranking.resize(ranking.size() < 2 ? 0 : std::min(most, ranking.size()));
  return ranking;
}

}  // namespace

std::vector<Trial> ShortSearch(const Space& space, size_t limit, const TimeShape& time) {
  std::vector<Trial> ranking;
  std::set<Configuration> seen;
  for (size_t tried = 0; tried < limit; ++tried) {
    std::vector<Configuration> candidates = space.seeds;
    for (const Trial& known : ranking) {
      for (const Configuration& near : space.Neighbours(known.config)) candidates.push_back(near);
    }
    const auto next = std::ranges::find_if(
        candidates, [&](const Configuration& shape) { return !seen.contains(shape); });
    if (next == candidates.end()) break;
    const Trial timed = time(*next, Effort::kBrief);
    seen.insert({*next, timed.config});
    Rank(ranking, timed);
  }
  return ranking;
}

void Settle(std::vector<Trial>& ranking, const TimeShape& time) {
  constexpr int kTurns = 5;
  for (int turn = 0; turn < kTurns; ++turn) {
    // Every shape gets a second chance, since a disturbance can put the best one last.
    const std::vector<Trial> contenders =
        turn == 0 ? ranking : Contenders(ranking, 1.5, ranking.size());
    for (const Trial& contender : contenders) {
      const Trial timed = time(contender.config, Effort::kBrief);
      const auto known = std::ranges::find(ranking, timed.config, &Trial::config);
      // A disturbance only ever adds time.
      if (known == ranking.end() || timed.time < known->time) Rank(ranking, timed);
    }
  }
}

std::vector<Trial> FullSearch(const Space& space, const TimeShape& time) {
  std::vector<Trial> ranking;
  for (const Configuration& shape : space.All()) Rank(ranking, time(shape, Effort::kGlance));
  for (const Trial& one : Contenders(ranking, 1.3, ranking.size()))
    Rank(ranking, time(one.config, Effort::kBrief));
  for (const Trial& one : Contenders(ranking, 1.05, 12))
    Rank(ranking, time(one.config, Effort::kThorough));
  return ranking;
}

}  // namespace malibench

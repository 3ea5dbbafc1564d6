#include "report/regression/companions.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/lists.h"

namespace malibench {

void Companions::Add(const BothRuns& rounds) {
  const double old_median = Median(rounds.before);
  const double new_median = Median(rounds.after);
  Track track{{}, rounds.before.size(), std::log(new_median / old_median)};
  for (const double time : rounds.before) track.moves.push_back(std::log(time / old_median));
  for (const double time : rounds.after) track.moves.push_back(std::log(time / new_median));
  tracks_.push_back(std::move(track));
}

double Companions::LeftOver(const Track& own, const Track& other) {
  if (&own == &other || own.old_rounds != other.old_rounds ||
      own.moves.size() != other.moves.size())
    return 1;
  double movement = 0;
  double left_over = 0;
  for (size_t i = 0; i < own.moves.size(); ++i) {
    movement += std::abs(own.moves[i]);
    left_over += std::abs(own.moves[i] - other.moves[i]);
  }
  return left_over < movement ? left_over / movement : 1;
}

std::optional<BothRuns> Companions::Steadied(size_t place) const {
  const Track& own = tracks_[place];
  // Trying every pair of thousands of cases would take minutes, so then only neighbours are tried.
  constexpr size_t kMostSteps = 50'000'000;
  constexpr size_t kFewestTried = 8;
  const size_t tried = std::min(
      tracks_.size(), std::max(kFewestTried, kMostSteps / tracks_.size() / own.moves.size()));
  const size_t first = std::min(place - std::min(place, tried / 2), tracks_.size() - tried);
  Sample left_overs(tried);
  for (size_t i = 0; i < tried; ++i) left_overs[i] = LeftOver(own, tracks_[first + i]);
  // Cases timed a moment later follow a slow drift too, but would blur what the closest ones show.
  const double most_left_over = std::min(1.0 / 3, 2 * std::ranges::min(left_overs));
  std::vector<const Track*> companions;
  for (size_t i = 0; i < tried; ++i) {
    if (left_overs[i] <= most_left_over) companions.push_back(&tracks_[first + i]);
  }
  if (companions.empty()) return std::nullopt;
  BothRuns steadied;
  for (size_t i = 0; i < own.moves.size(); ++i) {
    const bool old = i < own.old_rounds;
    Sample leads = Mapped(companions, [&](const Track* other) {
      return own.moves[i] - other->moves[i] + (old ? 0 : own.change - other->change);
    });
    (old ? steadied.before : steadied.after).push_back(std::exp(Median(leads)));
  }
  return steadied;
}

}  // namespace malibench

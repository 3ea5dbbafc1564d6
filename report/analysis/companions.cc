#include "report/analysis/companions.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace malibench {

void Companions::Add(const RoundTimes& rounds) {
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

std::optional<RoundTimes> Companions::Steadied(size_t place) const {
  const Track& own = tracks_[place];
  // Cases timed a moment later follow a slow drift too, but would blur what the closest ones show.
  double most_left_over = 1.0 / 3;
  for (const Track& other : tracks_)
    most_left_over = std::min(most_left_over, 2 * LeftOver(own, other));
  std::vector<const Track*> companions;
  for (const Track& other : tracks_) {
    if (LeftOver(own, other) <= most_left_over) companions.push_back(&other);
  }
  if (companions.empty()) return std::nullopt;
  RoundTimes steadied;
  for (size_t i = 0; i < own.moves.size(); ++i) {
    const bool old = i < own.old_rounds;
    Sample leads;
    for (const Track* other : companions)
      leads.push_back(own.moves[i] - other->moves[i] + (old ? 0 : own.change - other->change));
    (old ? steadied.before : steadied.after).push_back(std::exp(Median(leads)));
  }
  return steadied;
}

}  // namespace malibench

#include "bench/measure/search.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

namespace malibench {

namespace {

// What a move is likely to do to the time, by what the same move did elsewhere, or else the move
// that led up to it. It is 1 if nothing is known.
double Promise(const std::vector<Ranked*>& ranking, const Configuration& from,
               const Configuration& to) {
  const auto moved = std::ranges::mismatch(from.values, to.values);
  if (moved.in1 == from.values.end()) return 1;
  const auto& [axis, start] = *moved.in1;
  const Value& end = moved.in2->second;
  double promise = 1;
  for (const Ranked* at : ranking) {
    const Configuration& known = at->candidate.config;
    if (known.values.at(axis) != start) continue;
    for (const Ranked* other : ranking) {
      const Value& value = other->candidate.config.values.at(axis);
      if (value == start || other->candidate.config != known.With(axis, value)) continue;
      if (value == end) return other->score / at->score;
      if ((value < start) == (start < end)) promise = std::min(promise, at->score / other->score);
    }
  }
  return promise;
}

// An earlier twin searches the very same shapes.
bool IsSearchedAlready(const std::vector<Contestant>& contestants, size_t place) {
  const Contestant& own = contestants[place];
  return !own.settled &&
         std::ranges::any_of(std::span(contestants).first(place), [&](const Contestant& other) {
           return other.work == own.work && !other.settled && other.space.All() == own.space.All();
         });
}

}  // namespace

Search::Search(Launcher& launcher, const std::vector<Contestant>& contestants,
               const SearchLimits& limits)
    : launcher_(launcher), limits_(limits) {
  for (const Contestant& contestant : contestants) {
    if (tables_.try_emplace(contestant.work).second) order_.push_back(contestant.work);
  }
  std::vector<Progress> progress(contestants.size());
  for (bool more = true; std::exchange(more, false);) {
    for (size_t i = 0; i < contestants.size(); ++i) {
      if (IsSearchedAlready(contestants, i)) continue;
      for (const Configuration& wanted : NextWave(contestants[i], progress[i])) {
        Prepare(contestants[i], wanted);
        more = true;
      }
    }
    const bool any_open =
        std::ranges::any_of(contestants, [](const Contestant& one) { return !one.settled; });
    if (any_open) Place(NewHeats(), {});
  }
  for (const Contestant& contestant : contestants) {
    if (!Ranking(contestant).empty()) continue;
    launcher_.world().Focus(contestant.seat);
    throw tables_[contestant.work].lost.at(contestant.settled.value_or(contestant.space.seeds[0]));
  }
  PlayOff(contestants);
}

std::vector<Ranked*> Search::Ranking(const Contestant& contestant) {
  std::vector<Ranked*> ranking;
  for (const auto& [wanted, row] : tables_[contestant.work].wanted) {
    const bool own =
        contestant.settled ? wanted == *contestant.settled : contestant.space.Holds(wanted);
    if (own && std::ranges::find(ranking, row) == ranking.end()) ranking.push_back(row);
  }
  std::ranges::stable_sort(ranking, {},
                           [](const Ranked* row) { return std::pair(!row->placed, row->score); });
  return ranking;
}

std::vector<std::string> Search::Losses(const Contestant& contestant) {
  std::vector<std::string> losses;
  for (const auto& [wanted, loss] : tables_[contestant.work].lost) {
    if (!loss.unsupported && !contestant.settled && contestant.space.Holds(wanted))
      losses.push_back(wanted.Text() + ": " + loss.what());
  }
  return losses;
}

// The seeds, and then a climb, which ends where no neighbour is better.
std::vector<Configuration> Search::NextWave(const Contestant& contestant, Progress& progress) {
  // On a plateau, noise alone would keep the climb going.
  constexpr double kGain = 0.993;
  const Space& space = contestant.space;
  if (progress.tried == 0) {
    auto seeds = contestant.settled ? std::vector{*contestant.settled} : space.seeds;
    seeds.resize(std::min(seeds.size(), limits_.budget_shapes.value_or(SIZE_MAX)));
    progress.tried = seeds.size();
    return seeds;
  }
  if (contestant.settled) return {};
  const std::vector<Ranked*> ranking = Ranking(contestant);
  std::vector<Configuration> wave;
  size_t count = 7;
  // A climb could stop short in a small space too, and would save little.
  if (limits_.every_shape || space.All().size() <= limits_.shapes) {
    wave = limits_.every_shape ? space.AllWithExtras() : space.All();
    if (limits_.budget_shapes || limits_.budget_seconds) {
      const size_t limit = limits_.budget_shapes.value_or(SIZE_MAX);
      const bool late =
          launcher_.world().Now() - start_ > limits_.budget_seconds.value_or(INFINITY);
      count = late ? 0 : std::min<size_t>(2, limit - std::min(limit, progress.tried));
      for (const Ranked* row : std::views::reverse(ranking)) {
        const std::vector<Configuration> near = space.Neighbours(row->candidate.config);
        std::ranges::stable_partition(wave, [&](const Configuration& one) {
          return std::ranges::find(near, one) != near.end();
        });
      }
    }
  } else if (!ranking.empty()) {
    if (progress.centre == nullptr || ranking[0]->score < kGain * progress.centre->score)
      progress.centre = ranking[0];
    const Configuration& centre = progress.centre->candidate.config;
    wave = space.Neighbours(centre);
    std::ranges::stable_sort(
        wave, {}, [&](const Configuration& near) { return Promise(ranking, centre, near); });
    const size_t limit = 5 * limits_.shapes / 2;
    count = std::min<size_t>(2, limit - std::min(limit, progress.tried));
  }
  std::erase_if(wave,
                [&](const Configuration& choice) { return tables_[contestant.work].Has(choice); });
  wave.resize(std::min(wave.size(), count));
  progress.tried += wave.size();
  return wave;
}

void Search::Prepare(const Contestant& contestant, const Configuration& wanted) {
  Table& table = tables_[contestant.work];
  if (table.Has(wanted)) return;
  launcher_.world().Focus(contestant.seat);
  try {
    const Configuration config = contestant.work->Ready(wanted);
    const auto known = std::ranges::find(table.rows, config,
                                         [](const Ranked& row) { return row.candidate.config; });
    table.wanted[wanted] =
        known != table.rows.end()
            ? &*known
            : &table.rows.emplace_back(Ranked{{contestant.work, config, contestant.seat}});
  } catch (const ShapeLost& loss) {
    table.lost.emplace(wanted, loss);
  }
}

// For each Workload, its leader and then the rows that have not run yet.
std::vector<std::vector<Ranked*>> Search::NewHeats() {
  std::vector<std::vector<Ranked*>> heats;
  for (Workload* work : order_) {
    std::deque<Ranked>& rows = tables_[work].rows;
    if (rows.empty()) continue;
    rows[0].placed = true;
    std::vector<Ranked*> heat = {&rows.front()};
    for (Ranked& row : rows) {
      if (!row.placed) {
        heat.push_back(&row);
      } else if (row.score < heat[0]->score) {
        heat[0] = &row;
      }
    }
    if (heat.size() > 1) heats.push_back(heat);
  }
  return heats;
}

// The first of each heat keeps its score, and carries the scale from one wave to the next.
void Search::Place(const std::vector<std::vector<Ranked*>>& heats, const RaceLimits& limits) {
  if (heats.empty()) return;
  std::vector<Candidate*> leaders;
  leaders.reserve(heats.size());
  for (const auto& heat : heats) leaders.push_back(&heat[0]->candidate);
  launcher_.WarmUp(leaders);
  for (const auto& heat : heats) {
    std::vector<Candidate*> field;
    field.reserve(heat.size());
    for (Ranked* row : heat) field.push_back(&row->candidate);
    const std::vector<Placing> placings = Race(launcher_, field, limits);
    for (size_t i = 1; i < heat.size(); ++i) {
      heat[i]->score = heat[0]->score * placings[i].ratio;
      heat[i]->noise = placings[i].noise;
      heat[i]->placed = true;
    }
  }
}

// The leaders may never have met, and a short race may have been unlucky.
void Search::PlayOff(const std::vector<Contestant>& contestants) {
  constexpr double kInReach = 1.2;
  constexpr double kTooSlowToRepeat = 5e7;
  std::vector<std::vector<Ranked*>> heats;
  for (const Contestant& contestant : contestants) {
    std::vector<Ranked*> heat = Ranking(contestant);
    const double reach = kInReach * heat[0]->score;
    // The runner-up always runs, in case the leader owes its lead to a stall.
    const auto near =
        std::ranges::count_if(heat, [&](const Ranked* row) { return row->score <= reach; });
    heat.resize(std::min(heat.size(), std::clamp<size_t>(near, 2, limits_.thorough ? 8 : 3)));
    const bool affordable = limits_.thorough || heat[0]->candidate.quickest < kTooSlowToRepeat;
    if (heat.size() > 1 && affordable && std::ranges::find(heats, heat) == heats.end())
      heats.push_back(heat);
  }
  Place(heats, limits_.thorough ? RaceLimits{25, 0.15} : RaceLimits{15, 0.05});
}

}  // namespace malibench

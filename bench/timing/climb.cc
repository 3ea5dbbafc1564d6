#include "bench/timing/climb.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/lists.h"

namespace malibench {

namespace {

// What a move is likely to do to the time, by what the same move did elsewhere, or else the move
// that led up to it. It is 1 if nothing is known.
double ExpectedRatio(const std::vector<Candidate*>& ranking, const Configuration& from,
                     const Configuration& to) {
  const auto moved = std::ranges::mismatch(from.values, to.values);
  if (moved.in1 == from.values.end()) return 1;
  const auto& [axis, start] = *moved.in1;
  const Value& end = moved.in2->second;
  double expected = 1;
  for (const Candidate* at : ranking) {
    const Configuration& config = at->config;
    if (config.values.at(axis) != start) continue;
    for (const Candidate* other : ranking) {
      const Value& value = other->config.values.at(axis);
      if (value == start || other->config != config.With(axis, value)) continue;
      if (value == end) return other->score / at->score;
      if ((value < start) == (start < end)) expected = std::min(expected, at->score / other->score);
    }
  }
  return expected;
}

// An earlier case of the same plan searches the very same shapes.
bool IsSearchedAlready(const std::vector<PreparedTrial>& trials, size_t index) {
  const PreparedTrial& own = trials[index];
  return !own.config &&
         std::ranges::any_of(std::span(trials).first(index), [&](const PreparedTrial& other) {
           return other.workload == own.workload && !other.config &&
                  other.space.All() == own.space.All();
         });
}

}  // namespace

Climb::Climb(Launcher& launcher, const std::vector<PreparedTrial>& trials,
             const ClimbLimits& limits)
    : launcher_(launcher), limits_(limits) {
  for (const PreparedTrial& trial : trials) {
    if (tried_.try_emplace(trial.workload).second) order_.push_back(trial.workload);
  }
  std::vector<Progress> progress(trials.size());
  for (bool more = true; std::exchange(more, false);) {
    for (size_t i = 0; i < trials.size(); ++i) {
      if (IsSearchedAlready(trials, i)) continue;
      for (const Configuration& wanted : NextWave(trials[i], progress[i])) {
        Prepare(trials[i], wanted);
        more = true;
      }
    }
    const bool any_open =
        std::ranges::any_of(trials, [](const PreparedTrial& one) { return !one.config; });
    if (any_open) Score(UnscoredGroups(), {});
  }
  for (const PreparedTrial& trial : trials) {
    if (!Ranking(trial).empty()) continue;
    launcher_.rig().SetCurrentTrial(trial.trial_index);
    throw tried_[trial.workload].lost.at(trial.config.value_or(trial.space.seeds[0]));
  }
  RecheckLeaders(trials);
}

std::vector<Candidate*> Climb::Ranking(const PreparedTrial& trial) {
  std::vector<Candidate*> ranking;
  for (const auto& [wanted, row] : tried_[trial.workload].wanted) {
    const bool own = trial.config ? wanted == *trial.config : trial.space.Holds(wanted);
    if (own) AddOnce(ranking, row);
  }
  std::ranges::stable_sort(
      ranking, {}, [](const Candidate* row) { return std::pair(!row->is_scored, row->score); });
  return ranking;
}

std::vector<std::string> Climb::Losses(const PreparedTrial& trial) {
  std::vector<std::string> losses;
  for (const auto& [wanted, loss] : tried_[trial.workload].lost) {
    if (loss.fault.status != NotMeasured::kUnsupported && !trial.config &&
        trial.space.Holds(wanted))
      losses.push_back(wanted.Text() + ": " + loss.what());
  }
  return losses;
}

// It has run, and no other shape is clearly faster.
bool Climb::LastWinnerStands(const PreparedTrial& trial) {
  constexpr double kTie = 1.02;
  if (trial.last_winners.empty()) return false;
  const auto& wanted = tried_[trial.workload].wanted;
  const auto winner = wanted.find(trial.last_winners[0]);
  return winner != wanted.end() && winner->second->score <= kTie * Ranking(trial)[0]->score;
}

// The last winners, which may settle it. Then the seeds, and then a climb, which ends where no
// neighbour is better.
std::vector<Configuration> Climb::NextWave(const PreparedTrial& trial, Progress& progress) {
  // On a plateau, noise alone would keep the climb going.
  constexpr double kGain = 0.993;
  const Space& space = trial.space;
  if (progress.tried == 0 && (trial.config || !trial.last_winners.empty())) {
    progress.tried = 1;
    return trial.config ? std::vector{*trial.config} : trial.last_winners;
  }
  if (trial.config || (!progress.is_seeded && LastWinnerStands(trial))) return {};
  if (!std::exchange(progress.is_seeded, true)) {
    progress.tried = space.seeds.size();
    return space.seeds;
  }
  const std::vector<Candidate*> ranking = Ranking(trial);
  std::vector<Configuration> wave;
  size_t count = 7;
  // A climb could stop short in a small space too, and would save little.
  if (space.All().size() <= limits_.shapes) {
    wave = space.All();
  } else if (!ranking.empty()) {
    if (progress.centre == nullptr || ranking[0]->score < kGain * progress.centre->score)
      progress.centre = ranking[0];
    const Configuration& centre = progress.centre->config;
    wave = space.Neighbours(centre);
    std::ranges::stable_sort(
        wave, {}, [&](const Configuration& near) { return ExpectedRatio(ranking, centre, near); });
    const size_t limit = 5 * limits_.shapes / 2;
    count = std::min<size_t>(2, limit - std::min(limit, progress.tried));
  }
  std::erase_if(wave,
                [&](const Configuration& choice) { return tried_[trial.workload].Has(choice); });
  wave.resize(std::min(wave.size(), count));
  progress.tried += wave.size();
  return wave;
}

void Climb::Prepare(const PreparedTrial& trial, const Configuration& wanted) {
  Tried& tried = tried_[trial.workload];
  if (tried.Has(wanted)) return;
  launcher_.rig().SetCurrentTrial(trial.trial_index);
  try {
    const Configuration config = trial.workload->Ready(wanted);
    Candidate* row = FindBy(tried.rows, config, &Candidate::config);
    tried.wanted[wanted] =
        row != nullptr
            ? row
            : &tried.rows.emplace_back(Candidate{trial.workload, config, trial.trial_index});
  } catch (const ShapeLost& loss) {
    tried.lost.emplace(wanted, loss);
  }
}

// For each Workload, its leader and then the rows that have not run yet.
std::vector<std::vector<Candidate*>> Climb::UnscoredGroups() {
  std::vector<std::vector<Candidate*>> groups;
  for (Workload* workload : order_) {
    std::deque<Candidate>& rows = tried_[workload].rows;
    if (rows.empty()) continue;
    rows[0].is_scored = true;
    std::vector<Candidate*> group = {&rows.front()};
    for (Candidate& row : rows) {
      if (!row.is_scored) {
        group.push_back(&row);
      } else if (row.score < group[0]->score) {
        group[0] = &row;
      }
    }
    if (group.size() > 1) groups.push_back(group);
  }
  return groups;
}

// The first of each group keeps its score, and carries the scale from one wave to the next.
void Climb::Score(const std::vector<std::vector<Candidate*>>& groups,
                  const RelativeTimeLimits& limits) {
  if (groups.empty()) return;
  launcher_.WarmUp(Mapped(groups, [&](const auto& group) { return group[0]; }));
  for (const auto& group : groups) {
    const std::vector<RelativeTime> times = TimeRelativeToFirst(launcher_, group, limits);
    for (size_t i = 1; i < group.size(); ++i) {
      group[i]->score = group[0]->score * times[i].ratio;
      group[i]->noise = times[i].noise;
      group[i]->is_scored = true;
    }
  }
}

// The leaders may never have met, and a short race may have been unlucky.
void Climb::RecheckLeaders(const std::vector<PreparedTrial>& trials) {
  constexpr double kInReach = 1.2;
  constexpr double kTooSlowToRepeat = 5e7;
  std::vector<std::vector<Candidate*>> groups;
  for (const PreparedTrial& trial : trials) {
    if (LastWinnerStands(trial)) continue;
    std::vector<Candidate*> group = Ranking(trial);
    const double reach = kInReach * group[0]->score;
    // The runner-up always runs, in case the leader owes its lead to a stall.
    const auto near =
        std::ranges::count_if(group, [&](const Candidate* row) { return row->score <= reach; });
    group.resize(std::min(group.size(), std::clamp<size_t>(near, 2, limits_.thorough ? 8 : 3)));
    const bool affordable = limits_.thorough || group[0]->quickest < kTooSlowToRepeat;
    if (group.size() > 1 && affordable) AddOnce(groups, group);
  }
  Score(groups, limits_.thorough ? RelativeTimeLimits{25, 0.15} : RelativeTimeLimits{15, 0.05});
}

}  // namespace malibench

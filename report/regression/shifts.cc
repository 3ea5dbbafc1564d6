#include "report/regression/shifts.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/lists.h"
#include "report/regression/verdicts.h"

namespace malibench {
namespace {

// The usual move from one run to the next takes in drift, which no one run records. Steps may be
// most of the moves, so only those near the smaller ones count, and noise goes both ways.
double UsualMove(const Sample& logs) {
  constexpr size_t kEnoughMoves = 5;
  constexpr double kMostOverQuartile = 12;
  if (logs.size() <= kEnoughMoves) return 0;
  Sample moves;
  double rise = 0;
  double fall = 0;
  for (size_t i = 1; i < logs.size(); ++i) {
    moves.push_back(std::abs(logs[i] - logs[i - 1]));
    rise = std::max(rise, logs[i] - logs[i - 1]);
    fall = std::max(fall, logs[i - 1] - logs[i]);
  }
  const double most = kMostOverQuartile * Quantile(moves, 0.25);
  std::erase_if(moves, [&](double move) { return move > most; });
  return std::min({Median(moves), rise, fall});
}

// Works on the logarithms of the times. A level is the places of runs in a row that agree, each
// with the few before it.
class ShiftFinder {
 public:
  ShiftFinder(const std::vector<double>& times, const std::vector<double>& noises,
              std::optional<double> last_ratio)
      : last_ratio_(last_ratio) {
    for (const double time : times) logs_.push_back(std::log(time));
    tolerance_ = std::clamp(std::max(3 * Median(noises), 5 * UsualMove(logs_)),
                            std::log1p(kDefaultThreshold), std::log1p(kMostDrift));
  }

  std::vector<Shift> Find() {
    Level level = {0};
    for (size_t at = 1; at < logs_.size(); ++at) {
      if (Leaves(level, at)) AddLevel(std::exchange(level, {}));
      level.push_back(at);
    }
    AddLevel(level);
    for (size_t place = 0; place < levels_.size(); ++place) {
      if (place > 0) AddStep(place);
      NoteFastest(levels_[place]);
      for (const Stretch stretch : OneWayStretches(levels_[place])) AddCreep(place, stretch);
    }
    std::ranges::stable_sort(shifts_, {}, &Shift::at);
    return shifts_;
  }

 private:
  using Level = std::vector<size_t>;
  using Stretch = std::span<const size_t>;
  static constexpr size_t kEndRuns = 5;

  double MedianOf(Stretch places) const {
    return Median(Mapped(places, [&](const size_t at) { return logs_[at]; }));
  }
  double Start(Stretch level) const {
    return MedianOf(level.first(std::min(kEndRuns, level.size())));
  }
  double End(Stretch level) const { return MedianOf(level.last(std::min(kEndRuns, level.size()))); }
  bool Agree(double a, double b) const { return std::abs(a - b) <= tolerance_; }
  bool IsDecided(size_t at) const { return last_ratio_ && at + 1 == logs_.size(); }

  // A run is blamed only for a change that it makes most of by itself.
  bool Leaves(const Level& level, size_t at) const {
    constexpr double kOwnShare = 0.6;
    if (IsDecided(at)) return last_ratio_ != 1.0;
    const double move = logs_[at] - logs_[at - 1];
    const double offset = logs_[at] - End(level);
    return std::abs(move) > 1.5 * tolerance_ ||
           (std::abs(offset) > tolerance_ && move / offset >= kOwnShare);
  }

  // A fast run that an earlier level matches or beats may be a revert that did not last.
  bool EndsSpike(const Level& next) const {
    if (levels_.size() < 2 || levels_.back().size() > 1) return false;
    const double before = End(levels_[levels_.size() - 2]);
    const double own = logs_[levels_.back()[0]];
    if (!Agree(Start(next), before)) return false;
    if (own > before) return true;
    return !IsDecided(next[0]) && std::ranges::none_of(std::span(levels_).first(levels_.size() - 2),
                                                       [&](const Level& earlier) {
                                                         return End(earlier) <= own + tolerance_;
                                                       });
  }

  void AddLevel(Level level) {
    // The runs that it gains may bring the newest level into line with the one before.
    while (!levels_.empty() && Joins(level)) {
      levels_.back().insert(levels_.back().end(), level.begin(), level.end());
      level = std::move(levels_.back());
      levels_.pop_back();
    }
    levels_.push_back(std::move(level));
  }

  // Whether `level` goes on with the newest one, once a spike between them is set aside.
  bool Joins(const Level& level) {
    if (!IsDecided(level[0]) && Agree(Start(level), End(levels_.back()))) return true;
    if (!EndsSpike(level)) return false;
    const size_t at = levels_.back()[0];
    levels_.pop_back();
    shifts_.push_back({.kind = Shift::kSpike,
                       .from = at - 1,
                       .at = at,
                       .ratio = std::exp(logs_[at] - End(levels_.back())),
                       .undone = at + 1});
    return true;
  }

  // `place` is the level that holds `shift.at`, and `before` the value that it left.
  void Follow(Shift& shift, size_t place, double before) const {
    const double change = std::log(shift.ratio);
    const auto is_back = [&](double value) {
      return std::copysign(1.0, change) * (value - before) <=
             std::min(tolerance_, std::abs(change) / 2);
    };
    shift.ratio_now = std::exp(End(levels_.back()) - before);
    for (size_t later = place; later < levels_.size() && !shift.undone; ++later) {
      const Level& level = levels_[later];
      if (!is_back(End(level)) && (later == place || !is_back(Start(level)))) continue;
      const auto first = std::ranges::find_if(
          level, [&](size_t at) { return at > shift.at && is_back(logs_[at]); });
      if (first != level.end()) shift.undone = *first;
    }
  }

  void NoteFastest(Stretch level) {
    const size_t width = std::min<size_t>(3, level.size());
    for (size_t first = 0; first + width <= level.size(); ++first)
      floor_ = std::min(floor_, MedianOf(level.subspan(first, width)));
    fastest_ = std::min({fastest_, Start(level), End(level)});
  }

  // Noise is no excuse here, since calling a slow run good would mislead a bisection.
  void JudgeStart(Shift& shift, double before) const {
    const auto is_good = [&](double value) {
      return value - floor_ <= std::log1p(kDefaultThreshold);
    };
    shift.from_good = is_good(before) && is_good(logs_[shift.from]);
    shift.from_ratio = std::exp(before - fastest_);
    if (Agree(before, fastest_)) return;
    for (size_t at = shift.from; at-- > 0 && !shift.last_good;) {
      if (is_good(logs_[at]) && Agree(logs_[at], fastest_)) shift.last_good = at;
    }
  }

  void AddStep(size_t place) {
    constexpr size_t kConfirmingRuns = 3;
    const Level& level = levels_[place];
    const double before = End(levels_[place - 1]);
    Shift step{.from = level[0] - 1, .at = level[0], .ratio = std::exp(Start(level) - before)};
    if (IsDecided(step.at)) step.ratio = last_ratio_.value_or(1);
    const auto is_undone_here = [&](const std::pair<size_t, double>& mend) {
      return mend.first == step.at && Agree(mend.second, Start(level));
    };
    if (step.ratio < 1 && std::ranges::any_of(mends_, is_undone_here)) return;
    Follow(step, place, before);
    if (!step.undone && logs_.size() - step.at < kConfirmingRuns) step.kind = Shift::kNew;
    if (step.ratio > 1) {
      JudgeStart(step, before);
      if (level.size() == 1 && place + 1 < levels_.size() && step.undone != step.at + 1 &&
          Start(levels_[place + 1]) < Start(level))
        step.or_else = step.at + 1;
      if (place > 2 && levels_[place - 1].size() == 1 &&
          Agree(End(levels_[place - 2]), Start(level))) {
        step.or_else = levels_[place - 2][0];
        step.from_good = false;
      }
    }
    Keep(step, before);
  }

  // A level may drift away and back, which its two ends do not show. It is cut where it turns.
  std::vector<Stretch> OneWayStretches(Stretch level) const {
    std::vector<Stretch> stretches;
    for (std::vector<Stretch> pending = {level}; !pending.empty();) {
      const Stretch stretch = pending.back();
      pending.pop_back();
      const double low = std::min(Start(stretch), End(stretch));
      const double high = std::max(Start(stretch), End(stretch));
      double furthest = tolerance_;
      size_t turn = 0;
      for (size_t first = 1; first + kEndRuns < stretch.size(); ++first) {
        const double value = Start(stretch.subspan(first));
        if (const double beyond = std::max(low - value, value - high); beyond > furthest) {
          furthest = beyond;
          turn = first;
        }
      }
      if (turn == 0) {
        stretches.push_back(stretch);
      } else {
        pending.insert(pending.end(), {stretch.subspan(turn), stretch.first(turn + kEndRuns)});
      }
    }
    return stretches;
  }

  void AddCreep(size_t place, Stretch level) {
    constexpr size_t kFewestRuns = 6;
    constexpr double kBegun = 0.05;  // Of the whole change.
    if (level.size() < kFewestRuns) return;
    const size_t width = std::min(kEndRuns, level.size() / 2);
    const double before = MedianOf(level.first(width));
    const double change = MedianOf(level.last(width)) - before;
    if (std::abs(change) <= tolerance_) return;
    const auto progress = [&](size_t first) {
      return (MedianOf(level.subspan(first, width)) - before) / change;
    };
    size_t first = level.size() - width;
    while (progress(first) > kBegun) --first;
    size_t last = first;
    while (progress(last) < 1 - kBegun) ++last;
    Shift creep{Shift::kCreep, level[first], level[last + width - 1], std::exp(change)};
    Follow(creep, place, before);
    if (level.back() + 1 == logs_.size()) creep.ratio_now = creep.ratio;
    Keep(creep, before);
  }

  void Keep(const Shift& shift, double before) {
    if (shift.ratio > 1 && shift.undone) mends_.emplace_back(*shift.undone, before);
    shifts_.push_back(shift);
  }

  Sample logs_;
  std::optional<double> last_ratio_;
  double tolerance_ = 0;
  std::vector<Level> levels_;
  double floor_ = HUGE_VAL;    // The least median of three runs in a row so far.
  double fastest_ = HUGE_VAL;  // Of the levels so far.
  std::vector<std::pair<size_t, double>>
      mends_;  // Where a slowdown ends, and the level it had left.
  std::vector<Shift> shifts_;
};

}  // namespace

std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises,
                              std::optional<double> last_ratio) {
  if (times.size() < 2) return {};
  return ShiftFinder(times, noises, last_ratio).Find();
}

}  // namespace malibench

// Finds the allowed points of a space without listing it, by backtracking. A constraint is tested
// as soon as its axes have values, and a dead end goes straight back to an axis that caused it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "kernels/plan/space.h"

namespace malibench {

// A configuration, as the place of its value on each axis.
using Places = std::vector<uint32_t>;

class Solver {
 public:
  using Filter = std::function<bool(const Places&)>;
  // Effort is counted in steps, so that every machine gives the same answer.
  static constexpr int64_t kSecond = 64'000'000;

  explicit Solver(Space space);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  const Space& space() const { return space_; }
  Configuration At(const Places& point) const;
  // Nothing if a value is missing, or is not on its axis.
  std::optional<Places> Locate(const Configuration& config) const;
  bool Allows(const Places& point);

  // Every allowed point in ascending order, if they are within the limit and a second's effort.
  std::optional<std::vector<Places>> List(size_t limit);
  // An allowed point that `wanted` takes. Each axis in turn stays as near to `start` as it can, and
  // the axis `held` does not move.
  std::optional<Places> Near(const Places& start, int64_t effort, const Filter& wanted,
                             std::optional<size_t> held = std::nullopt);
  // Likewise, from random starts.
  std::optional<Places> Draw(std::mt19937& random, int64_t effort, const Filter& wanted);
  Places AnyPoint(std::mt19937& random) const;

 private:
  // The depths whose values caused a dead end. The last bit stands for all deeper ones too.
  using Blame = uint64_t;

  struct Rule {
    size_t constraint = 0;
    std::vector<size_t> axes;
    Blame blame = 0;
    std::vector<std::optional<bool>> known;  // By its axes' places. Empty if they are too many.
  };
  struct Walk {
    const Places& start;
    const Filter& stops_at;
    std::optional<size_t> held;
    int64_t effort = 0;
    bool found = false;
    Places point = start;
  };

  void Arrange(std::vector<Rule> rules);
  bool Holds(Rule& rule, const Places& point, int64_t& effort);
  Blame Descend(Walk& walk, size_t depth);

  Space space_;
  std::vector<size_t> order_;             // The axis at each depth.
  std::vector<std::vector<Rule>> rules_;  // By the number of depths that they need.
  Configuration shown_;                   // What a constraint is given.
  std::vector<Value*> shown_values_;
  Places shown_places_;
};

}  // namespace malibench

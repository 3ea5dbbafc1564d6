#include "kernels/plan/solver.h"

#include <algorithm>
#include <utility>

namespace malibench {

namespace {

constexpr int64_t kStepsInACall = 16;
constexpr double kMostRemembered = 1 << 16;
constexpr size_t kDeepestBlamed = 63;

uint64_t DepthBit(size_t depth) { return uint64_t{1} << std::min(depth, kDeepestBlamed); }

// The places of an axis, from `start` outwards.
uint32_t NthNearest(uint32_t start, uint32_t count, uint32_t nth) {
  const uint32_t both_ways = std::min(start, count - 1 - start);
  if (nth <= 2 * both_ways) return nth % 2 == 1 ? start + (nth + 1) / 2 : start - nth / 2;
  return both_ways == start ? nth : count - 1 - nth;
}

}  // namespace

Solver::Solver(Space space) : space_(std::move(space)), shown_places_(space_.axes.size()) {
  const std::vector<Axis>& axes = space_.axes;
  for (const Axis& axis : axes) {
    shown_values_.push_back(&shown_.values[axis.name]);
    if (!axis.values.empty()) *shown_values_.back() = axis.values[0];
  }
  std::vector<Rule> rules;
  for (const Constraint& constraint : space_.constraints) {
    Rule rule{.constraint = rules.size()};
    double combinations = 1;
    for (size_t axis = 0; axis < axes.size(); ++axis) {
      if (!constraint.axes.empty() && std::ranges::count(constraint.axes, axes[axis].name) == 0)
        continue;
      rule.axes.push_back(axis);
      combinations *= static_cast<double>(axes[axis].values.size());
    }
    if (combinations <= kMostRemembered) rule.known.resize(static_cast<size_t>(combinations));
    rules.push_back(std::move(rule));
  }
  Arrange(std::move(rules));
}

// The next axes are always those that complete a rule with the fewest combinations.
void Solver::Arrange(std::vector<Rule> rules) {
  std::vector<std::optional<size_t>> depths(space_.axes.size());
  const auto place = [&](size_t axis) {
    if (!depths[axis]) {
      depths[axis] = order_.size();
      order_.push_back(axis);
    }
    return depths[axis].value_or(0);
  };
  const auto combinations_left = [&](const Rule& rule) {
    double product = 1;
    for (const size_t axis : rule.axes)
      if (!depths[axis]) product *= static_cast<double>(space_.axes[axis].values.size());
    return product;
  };
  rules_.resize(space_.axes.size() + 1);
  while (!rules.empty()) {
    const auto next = std::ranges::min_element(rules, {}, combinations_left);
    size_t needs = 0;
    for (const size_t axis : next->axes) {
      const size_t depth = place(axis);
      next->blame |= DepthBit(depth);
      needs = std::max(needs, depth + 1);
    }
    rules_[needs].push_back(std::move(*next));
    rules.erase(next);
  }
  for (size_t axis = 0; axis < depths.size(); ++axis) place(axis);
}

Configuration Solver::At(const Places& point) const {
  Configuration config{.is_shape = space_.IsOfShapes()};
  for (size_t axis = 0; axis < point.size(); ++axis)
    config.values[space_.axes[axis].name] = space_.axes[axis].values[point[axis]];
  return config;
}

std::optional<Places> Solver::Locate(const Configuration& config) const {
  Places point;
  for (const Axis& axis : space_.axes) {
    const auto value = config.values.find(axis.name);
    if (value == config.values.end()) return std::nullopt;
    const auto place = std::ranges::find(axis.values, value->second);
    if (place == axis.values.end()) return std::nullopt;
    point.push_back(static_cast<uint32_t>(place - axis.values.begin()));
  }
  return point;
}

bool Solver::Holds(Rule& rule, const Places& point, int64_t& effort) {
  std::optional<bool> once;
  std::optional<bool>* answer = &once;
  if (!rule.known.empty()) {
    size_t index = 0;
    for (const size_t axis : rule.axes)
      index = index * space_.axes[axis].values.size() + point[axis];
    answer = &rule.known[index];
  }
  --effort;
  if (!answer->has_value()) {
    for (const size_t axis : rule.axes) {
      if (std::exchange(shown_places_[axis], point[axis]) != point[axis])
        *shown_values_[axis] = space_.axes[axis].values[point[axis]];
    }
    effort -= kStepsInACall;
    *answer = space_.constraints[rule.constraint].holds(shown_);
  }
  return answer->value_or(false);
}

bool Solver::Allows(const Places& point) {
  int64_t effort = 0;
  return std::ranges::all_of(rules_, [&](std::vector<Rule>& rules) {
    return std::ranges::all_of(rules, [&](Rule& rule) { return Holds(rule, point, effort); });
  });
}

Solver::Blame Solver::Descend(Walk& walk, size_t depth) {
  --walk.effort;
  for (Rule& rule : rules_[depth])
    if (!Holds(rule, walk.point, walk.effort)) return rule.blame;
  if (depth == order_.size()) {
    walk.effort -= kStepsInACall;
    walk.found = walk.stops_at(walk.point);
    return ~Blame{0};
  }
  const size_t axis = order_[depth];
  const auto count = static_cast<uint32_t>(space_.axes[axis].values.size());
  Blame blame = 0;
  for (uint32_t nth = 0; nth < (axis == walk.held ? 1 : count); ++nth) {
    walk.point[axis] = NthNearest(walk.start[axis], count, nth);
    const Blame below = Descend(walk, depth + 1);
    if (walk.found || walk.effort <= 0 || (below & DepthBit(depth)) == 0) return below;
    blame |= below;
  }
  return blame;
}

std::optional<std::vector<Places>> Solver::List(size_t limit) {
  std::vector<Places> points;
  const Places start(order_.size());
  const Filter too_many = [&](const Places& point) {
    points.push_back(point);
    return points.size() > limit;
  };
  Walk walk{.start = start, .stops_at = too_many, .effort = kSecond};
  Descend(walk, 0);
  if (walk.found || walk.effort <= 0) return std::nullopt;
  std::ranges::sort(points);
  return points;
}

std::optional<Places> Solver::Near(const Places& start, int64_t effort, const Filter& wanted,
                                   std::optional<size_t> held) {
  Walk walk{.start = start, .stops_at = wanted, .held = held, .effort = effort};
  Descend(walk, 0);
  return walk.found ? std::optional(std::move(walk.point)) : std::nullopt;
}

Places Solver::AnyPoint(std::mt19937& random) const {
  Places point;
  point.reserve(order_.size());
  for (const Axis& axis : space_.axes)
    point.push_back(static_cast<uint32_t>(random() % std::max<size_t>(1, axis.values.size())));
  return point;
}

std::optional<Places> Solver::Draw(std::mt19937& random, int64_t effort, const Filter& wanted) {
  // Short walks escape a barren corner, and a few long ones cross a barren space. Each length gets
  // about the same effort in all.
  constexpr int64_t kShortestWalk = 4096;
  for (int64_t attempt = 1; effort > 0; ++attempt) {
    const int64_t length = std::min(effort, kShortestWalk * (attempt & -attempt));
    const Places start = AnyPoint(random);
    Walk walk{.start = start, .stops_at = wanted, .effort = length};
    Descend(walk, 0);
    if (walk.found) return std::move(walk.point);
    if (walk.effort > 0) break;  // It has seen the whole space.
    effort -= length;
  }
  return std::nullopt;
}

}  // namespace malibench

#include "kernels/plan/space.h"

#include <algorithm>

#include "base/lists.h"
#include "kernels/plan/solver.h"

namespace malibench {

namespace {

// The place of `value`, or else of the last value below it, or else the first.
std::ptrdiff_t PlaceOn(const Axis& axis, const Value& value) {
  auto place = std::ranges::find(axis.values, value);
  if (place != axis.values.end()) return place - axis.values.begin();
  const auto below =
      std::ranges::count_if(axis.values, [&](const Value& own) { return own < value; });
  return std::max<std::ptrdiff_t>(0, below - 1);
}

Configuration OnAxes(const std::vector<Axis>& axes, Configuration config) {
  for (const Axis& axis : axes) {
    Value& value = config.values.at(axis.name);
    value = axis.values.begin()[PlaceOn(axis, value)];
  }
  return config;
}

}  // namespace

bool Space::Allows(const Configuration& config) const {
  return std::ranges::all_of(constraints, [&](const Constraint& one) { return one.holds(config); });
}

bool Space::Holds(const Configuration& config) const {
  if (Has(extras, config)) return true;
  return config.values.size() == axes.size() && OnAxes(axes, config) == config && Allows(config);
}

std::vector<Configuration> Space::All() const {
  std::vector all(1, Configuration{.is_shape = IsOfShapes()});
  for (const Axis& axis : axes) {
    for (const Configuration& start : std::exchange(all, {})) {
      for (const Value& value : axis.values) all.push_back(start.With(axis.name, value));
    }
  }
  std::erase_if(all, [&](const Configuration& config) { return !Allows(config); });
  return all;
}

std::vector<Configuration> Space::AllWithExtras() const {
  std::vector<Configuration> all = All();
  Append(all, extras);
  return all;
}

std::vector<Configuration> Space::Among(const std::vector<Configuration>& configs) const {
  if (configs.empty() || moves.empty()) return {};
  const std::vector<Configuration> all = All();
  std::vector<Configuration> held;
  for (const Configuration& config : configs) {
    if (const auto own = std::ranges::find(all, config); own != all.end()) AddOnce(held, *own);
  }
  return held;
}

double Space::Combinations() const {
  double product = 1;
  for (const Axis& axis : axes) product *= static_cast<double>(axis.values.size());
  return product;
}

std::optional<std::vector<Configuration>> Space::AllUpTo(size_t limit) const {
  Solver solver(*this);
  const auto points = solver.List(limit);
  if (!points) return std::nullopt;
  return Mapped(*points, [&](const Places& point) { return solver.At(point); });
}

std::optional<Configuration> Space::FirstAllowed() const {
  Solver solver(*this);
  std::mt19937 random(1);
  const auto any = [](const Places&) { return true; };
  auto found = solver.Near(Places(axes.size()), Solver::kSecond / 10, any);
  if (!found) found = solver.Draw(random, 4 * Solver::kSecond, any);
  return found ? std::optional(solver.At(*found)) : std::nullopt;
}

std::optional<Configuration> Space::NearestWith(const Configuration& part) const {
  if (Allows(seeds.at(0).With(part))) return seeds[0].With(part);
  Space narrowed = *this;
  for (Axis& axis : narrowed.axes) {
    if (part.values.contains(axis.name)) axis.values = {part.values.at(axis.name)};
  }
  return narrowed.FirstAllowed();
}

std::vector<Configuration> Space::Neighbours(const Configuration& config) const {
  std::vector<Configuration> neighbours;
  const Configuration start = OnAxes(axes, config);
  for (const auto& [name, direction] : moves) {
    const Axis& axis = *std::ranges::find(axes, name, &Axis::name);
    const std::ptrdiff_t place = PlaceOn(axis, start.values.at(name)) + direction;
    if (place < 0 || place >= std::ssize(axis.values)) continue;
    const Configuration near = start.With(name, axis.values.begin()[place]);
    if (Allows(near)) neighbours.push_back(near);
  }
  return neighbours;
}

Space Space::Fixing(const std::string& axis) const {
  Space fixed = *this;
  const auto own = std::ranges::find(fixed.axes, axis, &Axis::name);
  if (own == fixed.axes.end()) return fixed;
  own->values = {seeds[0].values.at(axis)};
  for (const Configuration& seed : std::exchange(fixed.seeds, {}))
    AddOnce(fixed.seeds, OnAxes(fixed.axes, seed));
  return fixed;
}

Space Shapes(const ShapeSteps& steps) {
  Space space{
      .moves = {{kItems, 1}, {kGroup, 1}, {kGroup, -1}, {kWidth, 1}, {kWidth, -1}, {kItems, -1}},
      .all_must_pass = true};
  for (const auto& [name, numbers] :
       {std::pair(kWidth, steps.widths), {kItems, steps.items}, {kGroup, steps.groups}}) {
    Axis& axis = space.axes.emplace_back(Axis{name});
    for (const uint32_t number : numbers) axis.values.emplace_back(int64_t{number});
  }
  // What wins on Midgard and most GPUs, the plainest, what wins on CPUs, and many loads in flight.
  for (const Configuration& seed :
       {Shape(4, 1, 256), Shape(1, 1, 256), Shape(16, 1, 256), Shape(1, 4, 256)}) {
    AddOnce(space.seeds, OnAxes(space.axes, seed));
  }
  return space;
}

Space WithSquareGroups(Space shapes) {
  for (const Configuration& shape : shapes.Fixing(kGroup).All()) {
    for (const int64_t side : {8, 16})
      shapes.extras.push_back(shape.With(kGroup, side * side).With(kGroupColumns, side));
  }
  return shapes;
}

ShapeSteps EveryStep() { return {{1, 2, 4, 8, 16}, {1, 2, 4, 8}, {32, 64, 128, 256, 512}}; }

}  // namespace malibench

// The configurations that a case may take.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/case/configuration.h"

namespace malibench {

struct Axis {
  std::string name;
  std::vector<Value> values;  // Neighbours in this list are taken to be alike.
};

struct Constraint {
  std::function<bool(const Configuration&)> holds;
  std::vector<std::string> axes;  // Those that it reads. Empty means all.
};

// Every combination of the axes' values that the constraints allow.
struct Space {
  std::vector<Axis> axes;
  std::vector<Constraint> constraints;
  std::vector<Configuration> seeds;  // Where a search starts. The first is the default.
  // The moves to a neighbour, as an axis and a direction, with the likeliest gain first. Without
  // any, only a tuning leaves the default.
  std::vector<std::pair<std::string, int>> moves;
  // One configuration that runs and then fails leaves the whole case without a time.
  bool all_must_pass = false;
  std::vector<Configuration> extras;  // Off the axes. Only `tune` tries them.

  bool IsOfShapes() const { return !seeds.empty() && seeds[0].is_shape; }
  bool Allows(const Configuration& config) const;
  // Its values lie on the axes and it is allowed, or it is an extra.
  bool Holds(const Configuration& config) const;
  // Lists the space, the last axis turning fastest, so it must be small.
  std::vector<Configuration> All() const;
  std::vector<Configuration> AllWithExtras() const;
  // Those of `configs` that it holds, in their order. None if it has no moves, since it may be
  // large.
  std::vector<Configuration> Among(const std::vector<Configuration>& configs) const;
  // The product of the axes, whatever the constraints say.
  double Combinations() const;
  // In the order of All(). Nothing if there are more, or if it would take over a second to tell.
  std::optional<std::vector<Configuration>> AllUpTo(size_t limit) const;
  // The axes' first values, or else one near them. Nothing if a few seconds' search finds none.
  std::optional<Configuration> FirstAllowed() const;
  // The allowed configuration nearest the default that includes `part`, if one is found.
  std::optional<Configuration> NearestWith(const Configuration& part) const;
  // A value that is not on its axis, such as a group that a driver shrank, moves as the next lower.
  std::vector<Configuration> Neighbours(const Configuration& config) const;
  // With that axis held at the default's value.
  Space Fixing(const std::string& axis) const;
};

// The built-in kernels' space. Each list ascends.
struct ShapeSteps {
  std::vector<uint32_t> widths{1};
  std::vector<uint32_t> items{1};
  std::vector<uint32_t> groups{256};
};
Space Shapes(const ShapeSteps& steps = {});

// For kernels written with the macros of shape.cl.
ShapeSteps EveryStep();
inline Space AnyShape() { return Shapes(EveryStep()); }
inline Space AnyGroup(uint32_t width = 1) { return Shapes({{width}, {1}, EveryStep().groups}); }
// For a kernel whose range is an Area: every width and item count also in groups of 8x8 and 16x16.
Space WithSquareGroups(Space shapes);
// For a single work-item.
inline Space NoShape() { return Shapes({.groups = {1}}); }

}  // namespace malibench

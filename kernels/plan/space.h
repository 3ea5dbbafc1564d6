// The configurations that a case may take.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "model/configuration.h"

namespace malibench {

struct Axis {
  std::string name;
  std::vector<Value> values;  // Neighbours in this list are taken to be alike.
};

// Every combination of the axes' values that the constraints allow.
struct Space {
  std::vector<Axis> axes;
  std::vector<std::function<bool(const Configuration&)>> constraints;
  std::vector<Configuration> seeds;  // Where a search starts. The first is the default.
  // The moves to a neighbour, as an axis and a direction, with the likeliest gain first.
  std::vector<std::pair<std::string, int>> moves;

  bool Allows(const Configuration& config) const;
  // Its values lie on the axes, and it is allowed.
  bool Holds(const Configuration& config) const;
  // Lists the space, the last axis turning fastest, so it must be small.
  std::vector<Configuration> All() const;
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
// For a single work-item.
inline Space NoShape() { return Shapes({.groups = {1}}); }

}  // namespace malibench

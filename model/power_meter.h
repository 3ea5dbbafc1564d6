#pragma once

#include <functional>
#include <optional>
#include <string>

namespace malibench {

// A sensor of power. It has a counter of energy, or else a reading of power, which may lag.
struct PowerMeter {
  std::string rail;  // What it measures, in words.
  bool counts = false;
  std::function<std::optional<double>()> read;  // Joules if it counts, and otherwise watts.
};

}  // namespace malibench

#include "model/device/board_state.h"

#include <algorithm>

#include "base/text.h"

namespace malibench {

std::optional<double> BoardState::Celsius() const {
  std::optional<double> highest;
  for (const Temperature& sensor : temperatures) {
    if (sensor.celsius && Contains(sensor.name, "gpu")) return sensor.celsius;
    highest = std::max(highest, sensor.celsius);
  }
  return highest;
}

}  // namespace malibench

#pragma once

#include <filesystem>

#include "model/board_state.h"

namespace malibench {

// Reads what every Linux board has in common. Only reads.
BoardState ReadCommonSensors();

// For vendor modules. `folder` is a devfreq entry.
void ReadDevfreq(const std::filesystem::path& folder, ClockState& clock);
std::optional<double> PlausibleCelsius(std::optional<double> millidegrees);

}  // namespace malibench

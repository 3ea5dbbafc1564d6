#pragma once

#include <filesystem>

#include "base/board_state.h"
#include "platform/quirks.h"

namespace malibench {

// Reads what every Linux board has in common, then what the device's vendor adds. Only reads.
BoardState ReadBoardState(const Behaviour& behaviour);

// For vendor modules. `folder` is a devfreq entry.
void ReadDevfreq(const std::filesystem::path& folder, ClockState& clock);
std::optional<double> PlausibleCelsius(std::optional<double> millidegrees);

}  // namespace malibench

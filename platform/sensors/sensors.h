#pragma once

#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "model/device/board_state.h"

namespace malibench {

// Reads what every Linux board has in common. Only reads.
BoardState ReadCommonSensors();

// For vendor modules. `folder` is a devfreq entry.
void ReadDevfreq(const std::filesystem::path& folder, ClockState& clock);
// Takes in the devfreq cooling devices whose names hold any of `devices`.
void ReadCooling(std::initializer_list<std::string_view> devices, BoardState& board);
std::optional<double> PlausibleCelsius(std::optional<double> millidegrees);

}  // namespace malibench

// Power meters in sysfs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "model/device/board_state.h"

namespace malibench {

// The file holds watts, or joules if it counts, once multiplied by `scale`. Nothing if it is off.
std::optional<PowerMeter> MeterIn(const std::filesystem::path& file, double scale,
                                  const std::string& rail, bool counts = false);

// The hwmon file that MALIBENCH_POWER_SENSOR names. Throws InputError if that cannot be read.
std::optional<PowerMeter> ChosenMeter();

// A board's INA2xx monitor: the one that is labelled as the GPU's, or else the only one.
std::optional<PowerMeter> BoardMeter();

}  // namespace malibench

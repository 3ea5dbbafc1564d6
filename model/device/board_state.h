// What the machine around the GPU is doing. A missing or absurd sensor is unknown, never 0.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench {

struct ClockState {
  std::string name;  // "gpu", "memory", or "cpu4-7".
  std::optional<double> mhz;
  std::optional<double> max_mhz;
  std::optional<double> cap_mhz;  // The most that is allowed now. Cooling lowers it; so may a user.
  std::optional<std::string> governor;
  std::optional<std::string> pin_command;  // For the user to run; malibench only reads.
};
MALIBENCH_JSON(ClockState);

struct Temperature {
  std::string name;
  std::optional<double> celsius;
  // The lowest at which the kernel may lower some clock, which need not be the GPU's: an RK3588 has
  // one at 75 °C yet cools from 85 °C, and an XU4's may slow only its CPUs.
  std::optional<double> passive_trip;
};
MALIBENCH_JSON(Temperature);

struct BoardState {
  std::optional<std::string> model;
  std::optional<std::string> kernel;
  ClockState gpu{.name = "gpu"};
  ClockState memory{.name = "memory"};
  std::vector<ClockState> cpus;
  std::vector<Temperature> temperatures;
  // The highest state of the cooling devices that slow the GPU or the memory. At 0 none acts.
  std::optional<uint32_t> cooling_state;
  std::optional<double> gpu_watts;        // One reading, which may lag by a second.
  std::optional<std::string> power_rail;  // What the power meter measures, if there is one.
  std::vector<std::string> throttle_reasons;
  std::optional<std::string>
      slowdown;  // The one of those that shows heat, and not just a power cap.
  std::optional<double> peak_bytes_per_second;

  // The GPU's own temperature, or else the highest.
  std::optional<double> Celsius() const;
};
MALIBENCH_JSON(BoardState);

// A sensor of power. It has a counter of energy, or else a reading of power, which may lag.
struct PowerMeter {
  std::string rail;  // What it measures, in words.
  bool counts = false;
  std::function<std::optional<double>()> read;  // Joules if it counts, and otherwise watts.
};

}  // namespace malibench

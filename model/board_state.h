// What the machine around the GPU is doing. A missing or absurd sensor is unknown, never 0.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json_fwd.h"

namespace malibench {

struct ClockState {
  std::string name;  // "gpu", "memory", or "cpu4-7".
  std::optional<double> mhz;
  std::optional<double> max_mhz;
  std::optional<std::string> governor;
  std::optional<std::string> pin_command;  // For the user to run; malibench only reads.
};
MALIBENCH_JSON(ClockState);

struct Temperature {
  std::string name;
  std::optional<double> celsius;
  std::optional<double> passive_trip;  // Where the kernel starts to lower clocks.
};
MALIBENCH_JSON(Temperature);

struct BoardState {
  std::optional<std::string> model;
  std::optional<std::string> kernel;
  ClockState gpu{.name = "gpu"};
  ClockState memory{.name = "memory"};
  std::vector<ClockState> cpus;
  std::vector<Temperature> temperatures;
  std::optional<double> gpu_watts;
  std::vector<std::string> throttle_reasons;
  std::optional<double> peak_bytes_per_second;

  // The GPU's own temperature, or else the highest.
  std::optional<double> Celsius() const;
};
MALIBENCH_JSON(BoardState);

}  // namespace malibench

// All that the method of measuring knows of the world. A device and its sensors stand behind these
// in the product, and a simulated board with its own clock in the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "model/board_state.h"
#include "model/configuration.h"

namespace malibench {

// One pass, in nanoseconds.
struct Reading {
  double host = 0;
  std::optional<double> device;  // Absent unless it agrees with the host's clock.
};

class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual double Now() = 0;  // In seconds.
  virtual void Sleep(double seconds) = 0;
  virtual BoardState Sense() = 0;
  // Tests the driver's event times against the host's clock once more.
  virtual bool EventsHold() = 0;
  // Whatever goes wrong from now on is this seat's fault.
  virtual void Focus(size_t seat) = 0;
};

// One configuration does not build, or cannot run here. Others may.
struct ShapeLost : std::runtime_error {
  ShapeLost(const char* reason, bool lacking, bool by_driver = false)
      : runtime_error(reason), unsupported(lacking), driver_error(by_driver) {}
  bool unsupported;
  bool driver_error;  // As in NotMeasured.
};

// One plan, with its arrays in place.
class Workload {
 public:
  virtual ~Workload() = default;

  // Builds, and returns what will really run, whose group may be smaller. Throws ShapeLost.
  virtual Configuration Ready(const Configuration& wanted) = 0;
  virtual Reading Launch(const Configuration& config) = 0;
  // A checked launch lies between these two. Verify throws if the output is wrong.
  virtual void Poison(const Configuration& config) = 0;
  virtual void Verify() = 0;
  // Of the work that is done once beforehand, if there is any, in nanoseconds.
  virtual std::optional<double> PreparationTime(const Configuration& /*config*/) { return {}; }

  // The untimed work that each Launch begins with, alone.
  virtual void SetUpLaunch() {}
  bool sets_up_each_launch = false;

  bool loads_device = true;  // Otherwise it is the host that works and waits.
  bool in_cache = false;
  double most_seconds = 0.25;  // Of samples, unless a question hangs on it.
  double host_floor = 0;       // The host's wait for a pass that does no work, in nanoseconds.
};

}  // namespace malibench

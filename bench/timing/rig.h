// All that the method of measuring knows of the hardware. A device and its sensors stand behind
// these in the product, and a simulated board with its own clock in the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "kernels/plan/space.h"
#include "model/case/configuration.h"
#include "model/device/board_state.h"
#include "model/results/search_record.h"

namespace malibench {

// One pass, in nanoseconds.
struct Reading {
  double host = 0;
  std::optional<double> device;  // Absent unless it agrees with the host's clock.
};

class Rig {
 public:
  virtual ~Rig() = default;

  virtual double Now() = 0;  // In seconds.
  virtual void Sleep(double seconds) = 0;
  virtual BoardState Sense() = 0;
  // Tests the driver's event times against the host's clock once more.
  virtual bool EventsHold() = 0;
  // Whatever goes wrong from now on is this trial's fault.
  virtual void SetCurrentTrial(size_t trial_index) = 0;
};

// One configuration does not build, or cannot run here. Others may.
struct ShapeLost : std::runtime_error {
  explicit ShapeLost(NotMeasured why) : runtime_error(why.reason), fault(std::move(why)) {}
  NotMeasured fault;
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

  // Of each launch of a pipeline, by its place, in nanoseconds.
  virtual std::map<uint32_t, double> LaunchTimes(const Configuration& /*config*/) { return {}; }
  // The untimed work that each Launch begins with, alone.
  virtual void SetUpLaunch() {}
  bool sets_up_each_launch = false;

  bool loads_device = true;  // Otherwise it is the host that works and waits.
  bool in_cache = false;
  double most_seconds = 0.25;  // Of samples, unless a question hangs on it.
  double host_floor = 0;       // The host's wait for a pass that does no work, in nanoseconds.
};

// A trial whose arrays are in place.
struct PreparedTrial {
  uint32_t trial_index = 0;      // Its index in its set.
  Workload* workload = nullptr;  // The trials of one plan share it.
  Space space;
  std::optional<Configuration> config;  // With one, there is no search.
  double time_scale = 1;                // Makes the time of a pass the one that is reported.
  std::optional<uint64_t> bytes;        // That a pass moves.
  bool is_checked = false;              // These three are as in Trial.
  bool on_host = false;
  std::vector<Configuration> last_winners;
};

}  // namespace malibench

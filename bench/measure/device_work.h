// One case's plan on the real device, as the method of measuring sees it.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "bench/measure/rig.h"
#include "bench/measure/sizing.h"
#include "bench/measure/timer.h"
#include "kernels/plan/case.h"

namespace malibench {

class DeviceWork : public Workload {
 public:
  DeviceWork(Device& device, const Timer& timer, const Case& known, const Params& params,
             ArrayPool& pool);

  // A kernel that does nothing would win a search, so from now on each shape must first be right on
  // small arrays.
  void CheckEachShape();

  Configuration Ready(const Configuration& wanted) override;
  Reading Launch(const Configuration& config) override;
  void Poison(const Configuration& config) override;
  void Verify() override { executor_.Verify(); }
  void SetUpLaunch() override { executor_.SetUpPass(); }
  std::optional<double> PreparationTime(const Configuration& config) override;

  Executor& executor() { return executor_; }
  const Params& params() const { return params_; }
  std::optional<double> safe_launch_seconds() const {
    return device_.profile().behaviour.longest_launch_seconds;
  }
  // How many commands one pass enqueues.
  size_t commands() const { return commands_; }

  // On a processor: the share of its cores that the launches had.
  std::optional<double> CoreShare() const;

  // What was checked last, should it have come out wrong.
  struct Suspect {
    Params params;
    Configuration shape;
    std::string options;
  };
  const Suspect& suspect() const { return suspect_; }

 private:
  Device& device_;
  const Timer& timer_;
  const Case& known_;
  Params params_;
  Executor executor_;
  Params trial_params_;
  std::optional<Executor> trial_;
  std::set<Configuration> tried_;
  Suspect suspect_;
  size_t commands_ = 1;
  double processor_seconds_ = 0;
  double host_seconds_ = 0;
};

// The shapes that a search may try: for a tuning, all of them.
Space SpaceFor(const Profile& profile, const Case& known, bool tune);

// What the device's quirks add to the options of a plan's kernels.
std::string OptionsFor(const Profile& profile, const Plan& plan);

// The case's amount of work, grown while a launch stays short and the arrays fit.
uint64_t FittedWork(Device& device, const Timer& timer, const Sizing& sizing, const Case& known,
                    const Fit& fit, ArrayPool& shared);

bool IsLackOfRoom(const ClError& error);
// Tries smaller and smaller arrays, to name a size that does fit.
std::string CureForLackOfRoom(Device& device, const Timer& timer, const Sizing& sizing,
                              const Case& known);

// Words to follow the message of a wrong result, which stays wrong whatever this finds.
std::string Diagnose(Device& device, const Case& known, const DeviceWork::Suspect& suspect);

}  // namespace malibench

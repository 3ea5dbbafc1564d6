// A set of trials on the real device, from their cases' declarations to their outcomes.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bench/execute/device_workload.h"
#include "bench/timing/soaker.h"
#include "bench/timing/timed_set.h"
#include "model/case/trial.h"

namespace malibench {

class Measurer {
 public:
  Measurer(DeviceRig& rig, Cases cases) : rig_(rig), cases_(std::move(cases)) {}

  const Cases& cases() const { return cases_; }
  const Case& CaseOf(const Trial& trial) const;

  // A fault becomes an outcome. Only SecondInputsFailed is thrown.
  TrialResults Measure(const TrialSet& set);

  // Makes the arrays that these trials share, as far as there is room, for the next set to take up.
  // It launches nothing, so other processes may be busy meanwhile.
  void MakeArrays(const std::vector<Trial>& trials);

 private:
  Params ParamsFor(const Trial& trial);
  std::vector<PreparedTrial> Allocate(const TrialSet& set, TrialResults& results);
  PreparedTrial Prepared(const TrialSet& set, uint32_t trial_index, DeviceWorkload& workload);
  SoakReadings Soak(const TrialSet& set, std::vector<PreparedTrial> trials);
  void Record(const TrialSet& set, const std::vector<PreparedTrial>& trials,
              const SetTimings& timings, TrialResults& results);
  std::optional<NotMeasured> Blame(const TrialSet& set);
  void Release();

  DeviceRig& rig_;
  Cases cases_;
  Launcher launcher_{rig_, rig_.device.profile().info.type == DeviceType::kGpu};
  ThrottleMonitor throttle_{launcher_, rig_.settings.cool_down};
  std::map<std::string, uint64_t> fitted_work_;
  ArrayPool pool_;
  std::optional<uint64_t> made_ahead_;  // What MakeArrays has taken of the host's memory.
  std::map<std::string, std::unique_ptr<DeviceWorkload>> workloads_;  // By Case::PlanName.
  std::optional<Soaker> soaker_;
};

}  // namespace malibench

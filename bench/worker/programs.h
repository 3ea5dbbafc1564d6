// Building programs apart from running them: ahead of their trials, and for `malibench compile`.
#pragma once

#include <string>
#include <vector>

#include "bench/worker/measurer.h"
#include "model/device/diagnosis.h"

namespace malibench {

struct ProgramBuild {
  Kernel kernel;
  std::string options;
};

// The programs that these trials will probably build. Every process that has opened one device with
// one selection lists the same.
std::vector<ProgramBuild> ProgramsOf(const DeviceRig& rig, const Measurer& measurer,
                                     const std::vector<Trial>& trials);

// The seconds that building them all would take here, judging by two. Few programs count as none.
double BuildCost(Device& device, const std::vector<ProgramBuild>& programs);

// How many processes this machine has the cores and the memory to build in, beside the worker.
uint32_t BuilderCount();

// Only the status and what the driver says are filled in.
BuildResult RunBuild(Device& device, const std::string& source, const std::string& options,
                     const std::string& kernel);
// The same, with Mesa's figures where it gives them.
BuildResult BuildWithStatistics(Device& device, const std::string& source,
                                const std::string& options, const std::string& kernel);

}  // namespace malibench

// `malibench check` and `malibench compile`: a driver's health, with no timing of workloads.
#pragma once

#include "bench/run/session.h"
#include "report/render/document.h"

namespace malibench {

struct Diagnosis {
  Document document;
  Json json;
  bool passed = true;
};

Diagnosis CheckDriver(Machine& machine, const FoundDevice& device, const Settings& settings);
Diagnosis CompileKernels(Machine& machine, const FoundDevice& device, const Settings& settings);

}  // namespace malibench

// `malibench capture`.
#pragma once

#include "bench/program/program_run.h"
#include "model/results/program_profile.h"

namespace malibench {

struct CaptureOptions {
  std::string folder;
  std::vector<std::string> kernels;  // Shell patterns.
  uint32_t count = 500;
  uint64_t most_bytes = 2 * kGiB;
  std::optional<double> tolerance;
};

CaptureSummary CaptureProgram(const ProgramJob& job, const CaptureOptions& options);

}  // namespace malibench

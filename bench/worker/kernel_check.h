// `check --manifest` on one device: a user's kernel is run and checked, and never timed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/protocol/messages.h"
#include "kernels/plan/case.h"
#include "model/device/diagnosis.h"
#include "platform/opencl/device.h"

namespace malibench {

class KernelCheck {
 public:
  // Runs the default configuration, and keeps what it wrote, right or wrong. If denormals are to be
  // flushed, a device that does not flush them or cannot run the kernel gives kUnsupported.
  ProbeResult Run(Device& device, const Case& bench_case, const CheckState& check_state,
                  const KernelCheckRequest& request);

  // What was kept, a piece at a time. Past the last it is empty.
  std::string Piece(uint32_t index) const;
  // The first element of that piece that another device's differs in, or nothing.
  std::string Difference(uint32_t index, const std::string& theirs) const;

 private:
  struct Kept {
    ArraySpec array;
    uint64_t first = 0;
    std::string bytes;
  };

  std::vector<Kept> pieces_;
};

}  // namespace malibench

// The programs that a run of built-in cases will probably build, so that other processes can build
// them first. Every process that has opened one device with one selection lists the same.
#pragma once

#include <string>
#include <vector>

#include "bench/measure/sizing.h"
#include "platform/opencl/device.h"

namespace malibench {

class LikelyPrograms {
 public:
  LikelyPrograms(Device& device, const Sizing& sizing, const Cases& cases, bool every_shape);

  // The seconds that building them all would take here, judging by two. Few programs count as none.
  double Cost();
  // The binary of each program whose place is `part` modulo `parts`, or else an empty string.
  std::vector<std::string> Binaries(uint32_t part, uint32_t parts);
  void Offer(const std::vector<std::string>& binaries);

 private:
  struct Entry {
    Kernel kernel;
    std::string options;
  };

  Device& device_;
  std::vector<Entry> entries_;
};

}  // namespace malibench

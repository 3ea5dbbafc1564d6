// Where a capture's launches first part from their recording, on one device.
#pragma once

#include "base/json.h"
#include "model/device/diagnosis.h"

namespace malibench {

// The optimised run of a captured launch, or null if it had none.
const ProbeResult* ReplayOf(const Diagnosis& diagnosis);

class CaptureVerdict {
 public:
  // In the order in which the program made them.
  void Add(const Diagnosis& diagnosis);

  bool IsEmpty() const { return launches_ == 0; }
  std::vector<std::string> Sentences() const;
  Json AsJson() const;

 private:
  struct Named {
    std::string name;
    uint64_t launch = 0;
    std::string detail;
  };

  size_t launches_ = 0;
  size_t rounded_ = 0;
  size_t with_oclgrind_faults_ = 0;
  size_t past_limits_ = 0;
  std::vector<Named> differing_;
  std::vector<Named> not_run_;
  std::vector<Named> non_finite_;
};

}  // namespace malibench

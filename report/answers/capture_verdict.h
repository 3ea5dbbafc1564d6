// Where a capture's launches first differ from their recording, on one device.
#pragma once

#include "base/json.h"
#include "model/device/diagnosis.h"

namespace malibench {

// The optimised run of a captured launch, or null if it had none.
const ProbeResult* ReplayOf(const Diagnosis& diagnosis);

// For launches in the program's order. It names the first to make a NaN or an infinity, and one
// that is given such a value before that.
class NonFiniteTrace {
 public:
  void Add(uint64_t launch, const std::string& name, const std::string& made,
           const std::string& input);
  const std::vector<std::string>& Sentences() const { return sentences_; }
  const std::optional<std::string>& first_maker() const { return first_maker_; }

 private:
  std::vector<std::string> sentences_;
  std::optional<std::string> first_maker_;
};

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
  NonFiniteTrace non_finite_;
};

}  // namespace malibench

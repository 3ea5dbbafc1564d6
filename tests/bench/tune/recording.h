// A space whose every configuration was measured, for replaying a search without a device.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/plan/solver.h"
#include "kernels/plan/space.h"

namespace malibench {

class Recording {
 public:
  // A header, then a row for each allowed configuration, with commas and no quotes. The time is
  // last, and one that is no positive number is a failure. Of rows with the same values, the first
  // counts. Throws InputError.
  explicit Recording(std::string_view csv);

  const Space& space() const { return space_; }
  size_t size() const { return times_->size(); }
  std::optional<double> TimeOf(const Configuration& config) const;
  // The best time there is over the best found, after each of `trials` configurations.
  std::vector<double> Replay(uint32_t seed, size_t trials, size_t batch) const;

 private:
  using Times = std::map<Places, std::optional<double>>;

  void AllowOnlyRows();

  Space space_;
  std::shared_ptr<Times> times_ = std::make_shared<Times>();
  double best_ = 0;
};

}  // namespace malibench

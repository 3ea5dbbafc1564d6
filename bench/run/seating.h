// Which cases are timed side by side: those that a question, a baseline or a shared plan links.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/plan/case.h"
#include "model/run.h"
#include "model/sitting.h"

namespace malibench {

using Names = std::vector<std::string>;

// With what an earlier sitting settled for it.
Entrant EntrantFor(const Run& run, const std::string& name);

class Seating {
 public:
  Seating(const Cases& cases, const Inquiry& inquiry);

  // Every case is in one, in the order of the selection.
  const std::vector<Names>& groups() const { return groups_; }

  // For the first few of `due`. A partner that is measured already comes too, as a guest.
  Sitting For(const Run& run, const Names& due) const;
  Sitting Alone(const Run& run, const std::string& name) const;
  // For two measured cases that have not met.
  Sitting Meeting(const Run& run, const std::string& subject, const std::string& against) const;

 private:
  std::vector<Pairing> pairings_;
  std::vector<Names> groups_;
  uint32_t comparisons_;
};

}  // namespace malibench

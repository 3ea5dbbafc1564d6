// Which cases are timed together: those that a question, a baseline or a shared plan links.
#pragma once

#include <string>
#include <vector>

#include "kernels/plan/case.h"
#include "model/case/trial.h"
#include "model/results/run.h"

namespace malibench {

using Names = std::vector<std::string>;

// With what an earlier set settled for it.
Trial TrialFor(const Run& run, const std::string& name);

class CaseGroups {
 public:
  CaseGroups(const Cases& cases, const Run& run);

  // Every case is in one, in the order of the selection.
  const std::vector<Names>& groups() const { return groups_; }

  // For the first few of `due`. A case that they are compared with comes too, though it is
  // measured.
  TrialSet For(const Names& due) const;
  // For just these, with the comparisons among them.
  TrialSet Of(const Names& names) const;

 private:
  struct ComparedPair {
    std::string subject;
    std::string against;
    bool asked = false;
    bool by_time = false;
  };

  const Run& run_;
  std::vector<ComparedPair> pairs_;
  std::vector<Names> groups_;
};

}  // namespace malibench

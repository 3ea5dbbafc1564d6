// The cases that a user knows to be wrong or to fail on a driver, as --expect lists them.
#pragma once

#include <string>
#include <vector>

#include "model/results/outcome.h"

namespace malibench {

struct KnownFailures {
  // Without their revisions, so that a list outlives a change to a case's work. In order.
  std::vector<std::string> lineages;

  bool Lists(const CaseId& id) const;
  bool Excuses(const Outcome& outcome) const { return outcome.IsFault() && Lists(outcome.id); }
};

// A name on each line, and # for comments. It warns of a name that is none of `cases`, and suggests
// the nearest. Throws InputError.
KnownFailures ReadKnownFailures(const std::string& file, const std::vector<std::string>& cases);

}  // namespace malibench

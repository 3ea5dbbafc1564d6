// Taking a sitting's outcomes into the run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/run.h"

namespace malibench {

// A case that was not measured in one round is not tried in the next.
bool IsDue(const Run& run, const std::string& name, uint32_t round);

// Both are measured, and have yet to be timed side by side in this round.
bool MustMeet(const Run& run, const std::string& subject, const std::string& against,
              uint32_t round);

// A case that is not due was a guest, and adds only its contrasts. A fault in any round takes the
// case's earlier times with it. New rows keep to `order`.
void Merge(Run& run, const Outcome& outcome, uint32_t round, const std::vector<std::string>& order);

}  // namespace malibench

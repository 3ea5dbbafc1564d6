#pragma once

#include "kernels/plan/case.h"
#include "model/selection.h"

namespace malibench {

std::vector<Family> BuiltInFamilies();

// Every built-in case, with each family's cases together.
Cases Catalogue();

// One small case for each of the kernels that a Spatter suite can reach.
Cases SpatterSamples();

// With nothing given, the quick preset. A filter or a question alone searches every case, and a
// suite or a domain alone selects only itself. Throws InputError if that leaves nothing.
Cases Select(const Selection& selection);

// The questions and charts that mention any of those cases. Where some questions were asked
// for, it has no other built-in ones.
Inquiry InquiryFor(const Selection& selection);

}  // namespace malibench

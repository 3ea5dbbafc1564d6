// Running some of a launch's work-groups as if all were there. A simulator spends time on every
// group that is launched, so only those are, and the kernel is told the ids that they stand for.
#pragma once

#include <string>
#include <vector>

#include "model/case/range.h"

namespace malibench {

// The range with a group, if the driver was to choose one.
Range WithGroup(Range range);

// Places of so many groups, the first dimension turning fastest. The first and the last come
// first, then their neighbours, the corners, the edges and the middle, and then a spread of the
// rest.
std::vector<uint64_t> GroupsThatMatter(const Extent& groups, uint64_t count);

// The range that launches so many groups of `whole`, and the text to put before the kernel's
// source.
Range SampleRange(const Range& whole, uint64_t count);
std::string SamplePrelude(const Range& whole, const std::vector<uint64_t>& places);

}  // namespace malibench

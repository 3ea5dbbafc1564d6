// The catalogue's entries, each defined in the file of its name.
#pragma once

#include <array>

#include "kernels/case.h"

namespace malibench {

Cases CopyCases();
Cases IndexedCases();
Cases BranchCases();
Cases StencilCases();

// In the order in which they run.
inline constexpr std::array kFamilies = {
    CopyCases,
    IndexedCases,
    BranchCases,
    StencilCases,
};

}  // namespace malibench

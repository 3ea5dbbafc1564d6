// The catalogue's entries, each defined in the file of its name.
#pragma once

#include <array>

#include "kernels/plan/case.h"

namespace malibench {

Cases CopyCases();
Cases IndexedCases();
Cases BranchCases();
Cases StencilCases();
Cases RemedyCases();
Cases SweepCases();
Cases FanoutCases();
Cases DomainCases();
Cases ImageCases();
Cases TransferCases();
Cases LaunchCases();

// For --domain X,Y,WIDTH,HEIGHT.
Cases OwnDomainCases(const std::string& domain);

// In the order in which they run.
inline constexpr std::array kFamilies = {
    CopyCases,   IndexedCases, BranchCases, StencilCases,  RemedyCases, SweepCases,
    FanoutCases, DomainCases,  ImageCases,  TransferCases, LaunchCases,
};

}  // namespace malibench

// Holding a user's launches to a Mali's limits, which takes no device.
#pragma once

#include "kernels/plan/plan.h"
#include "model/device/diagnosis.h"
#include "platform/vendors/mali_target.h"

namespace malibench {

// All that the manifest shows by itself.
void HoldToLimits(const MaliTarget& target, const Plan& plan, const Configuration& config,
                  TargetReport& report);

// What only a compiler can tell. `signature` may be empty.
void HoldBuildToLimits(const MaliTarget& target, const Plan& plan, const PlannedLaunch& launch,
                       uint64_t own_local_bytes, const Signature& signature, TargetReport& report);

// The source as that Mali's compiler sees it, as far as another compiler can be made to.
std::string AsSeenBy(const MaliTarget& target, const std::string& source);

// The launches of a pass that differ in more than their scalars.
std::vector<PlannedLaunch> DistinctLaunches(const Plan& plan, const Configuration& config);

}  // namespace malibench

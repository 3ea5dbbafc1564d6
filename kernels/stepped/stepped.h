// For kernels that keep the device busy for a number of steps: the work-items follow the device's
// cores, and the steps are fitted to a launch of a few milliseconds.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "kernels/plan/case.h"

namespace malibench {

// Work-items that act together, whatever group the driver allows.
inline constexpr uint32_t kTeam = 256;

// Enough teams to fill every core.
inline uint32_t TeamsFor(const DeviceInfo& device) {
  return 8 * std::max(1U, device.compute_units);
}

// Its warps are wide, and it takes a vector one lane at a time, so few shapes are worth trying.
inline bool IsDesktopGpu(const DeviceInfo& device) { return device.lock_step_width >= 32U; }

// A trial is small and awkward, and its work counts steps. Any other plan has a device.
inline bool IsSmall(const Params& params) { return params.trial || params.device == nullptr; }

inline Fit Stepped(std::string unit, uint64_t nominal, uint64_t most_steps,
                   std::function<uint64_t(const DeviceInfo&)> per_step) {
  return {std::move(unit), nominal, 2, most_steps, 0.004, std::move(per_step)};
}

// The steps of a plan whose Fit has this `per_step`.
inline uint32_t StepsOf(const Params& params, const auto& per_step) {
  return static_cast<uint32_t>(IsSmall(params) ? 1 + params.work / 64
                                               : params.work / per_step(*params.device));
}

inline auto NeedsExtension(const std::string& extension) {
  return [=](const DeviceInfo& device) {
    return device.Has(extension) ? std::nullopt : std::optional("the device lacks " + extension);
  };
}

// Element i of the table that `make` returns, taken round and round. Plans are made often and
// checked seldom, so the table is made when it is first read.
template <typename Make>
auto Replayed(Make make) {
  struct Shared {
    std::once_flag once;
    std::invoke_result_t<Make> table;
  };
  return [make, shared = std::make_shared<Shared>()](uint32_t i) {
    std::call_once(shared->once, [&] { shared->table = make(); });
    return shared->table[i % shared->table.size()];
  };
}

}  // namespace malibench

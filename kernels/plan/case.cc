#include "kernels/plan/case.h"

namespace malibench {

LabelledCases Labelled(const Cases& cases) {
  LabelledCases mentions;
  for (const Case& bench_case : cases) mentions.emplace_back(bench_case.id.Label(), bench_case.id);
  return mentions;
}

std::string SizeName(uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair(kGiB, "GiB"), {kMiB, "MiB"}, {kKiB, "KiB"}}) {
    if (bytes % unit == 0) return std::to_string(bytes / unit) + name;
  }
  return std::to_string(bytes) + "B";
}

Chart Bars(const std::string& title, const Cases& cases) {
  return {title, "Longer is better.", Labelled(cases)};
}

Space Case::SpaceOn(const DeviceInfo& device) const {
  Space own = space;
  if (!overflows) return own;
  own.constraints.push_back({std::not_fn(std::bind_front(overflows, device))});
  std::erase_if(own.extras, std::bind_front(overflows, device));
  return own;
}

Params Case::AwkwardParams() const {
  constexpr uint64_t kElements = 70001;  // Above 16 x 8 x 512.
  constexpr uint64_t kWork = 263;
  return {4 * kElements, fit ? std::min(fit->most, kWork) : 0, true};
}

}  // namespace malibench

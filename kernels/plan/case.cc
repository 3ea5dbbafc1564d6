#include "kernels/plan/case.h"

namespace malibench {

Mentions Labelled(const Cases& cases) {
  Mentions mentions;
  for (const Case& known : cases) mentions.emplace_back(known.id.Label(), known.id);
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

Params Case::AwkwardParams() const {
  constexpr uint64_t kElements = 70001;  // Above 16 x 8 x 512.
  constexpr uint64_t kWork = 263;
  return {4 * kElements, fit ? std::min(fit->most, kWork) : 0, true};
}

}  // namespace malibench

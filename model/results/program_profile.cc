#include "model/results/program_profile.h"

#include <algorithm>
#include <map>

#include "base/lists.h"

namespace malibench {

std::optional<double> ProgramProfile::HostSeconds() const {
  const double rest = wall_seconds - start_seconds - build_seconds - enqueue_seconds - wait_seconds;
  return rest >= 0 ? std::optional(rest) : std::nullopt;
}

double ProgramProfile::KernelSeconds() const {
  double seconds = 0;
  for (const Launches& range : ranges) seconds += range.seconds;
  return seconds;
}

uint64_t ProgramProfile::TimedLaunches() const {
  uint64_t timed = 0;
  for (const Launches& range : ranges) timed += range.timed;
  return timed;
}

double ProgramProfile::TransferSeconds() const {
  double seconds = 0;
  for (const Transfers& kind : transfers) seconds += kind.seconds;
  return seconds;
}

std::vector<ProgramProfile::Launches> ProgramProfile::Kernels() const {
  std::map<std::string, Launches> by_name;
  for (const Launches& range : ranges) {
    Launches& all = by_name[range.kernel];
    all = {range.kernel,
           all.count + range.count,
           all.timed + range.timed,
           all.seconds + range.seconds,
           std::max(all.work_items, range.work_items),
           all.driver_chooses_group || range.driver_chooses_group};
  }
  std::vector<Launches> kernels = Mapped(by_name, [](const auto& one) { return one.second; });
  std::ranges::stable_sort(kernels, std::greater(), &Launches::seconds);
  return kernels;
}

size_t CaptureSummary::Kept() const {
  return static_cast<size_t>(
      std::ranges::count_if(launches, [](const Launch& one) { return !one.manifest.empty(); }));
}

}  // namespace malibench

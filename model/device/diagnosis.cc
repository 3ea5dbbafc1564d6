#include "model/device/diagnosis.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace malibench {
MALIBENCH_JSON_FIELDS(ProbeResult, name, status, fault, detail, printed, warnings, rounding,
                      non_finite, non_finite_input);
MALIBENCH_JSON_FIELDS(MaliStatistics, instructions, registers, occupancy, spills, fills, bound_by);
MALIBENCH_JSON_FIELDS(BuildResult, file, kernel, options, seed, status, reason, group_limit,
                      private_bytes, build_seconds, empty_private_bytes, local_bytes, mali, name,
                      config);

bool Diagnosis::Passed() const {
  if ((oclgrind && oclgrind->HasFault()) || (target && !target->broken_limits.empty()))
    return false;
  return std::visit(
      []<typename Result>(const std::vector<Result>& all) {
        return std::ranges::count(all, Result::Status::kFailed, &Result::status) == 0;
      },
      results);
}

std::vector<std::string> FailedAttempts(const Discovery& discovery) {
  std::vector<std::string> lines = discovery.problems;
  if (!discovery.absent.empty()) lines.push_back("not installed: " + Join(discovery.absent, ", "));
  return lines;
}

}  // namespace malibench

#include "bench/program/apply.h"

#include "bench/program/winning_groups.h"

namespace malibench {

AppliedGroups ApplyWinners(const ProgramJob& job, const std::string& tuned) {
  const WinningGroups winners = WinningGroupsIn(tuned);
  StartProgramRequest request;
  if (!winners.table.sizes.empty()) request.groups = winners.table;
  AppliedGroups applied{.launches_tuned = winners.launches_tuned, .in_dispute = winners.in_dispute};
  RunProgram(job, request, [&](const ProgramRun& run) {
    const auto counts = run.MappedRecord<intercept::GroupCounts>(intercept::kGroupCountsFile);
    applied.board = run.board;
    applied.wait_status = run.wait_status;
    applied.launches = counts->launches;
    applied.without_source = counts->without_source;
    applied.variables = run.lasting_variables;
    for (size_t i = 0; i < std::min(winners.gains.size(), counts->rows.size()); ++i) {
      const intercept::GroupSize& size = winners.table.sizes[i];
      const auto sides = [&](const Extent& all) {
        return std::vector(all.begin(), all.begin() + size.range.dimensions);
      };
      const auto& [changed, refused, elsewhere] = counts->rows.at(i);
      applied.rows.push_back({size.kernel, sides(size.range.global), sides(size.range.local),
                              winners.gains[i], changed, refused, elsewhere});
    }
    return ExitCode::kOk;
  });
  return applied;
}

}  // namespace malibench

#include "model/results/oclgrind_report.h"

#include "base/format.h"
#include "base/json.h"
#include "base/lists.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(KernelFault, kind, argument, file, line, other_lines, text, meant);
MALIBENCH_JSON_FIELDS(OclgrindReport, faults, launches, launches_run, groups, groups_run,
                      not_checked);

bool OclgrindReport::HasFault() const { return Has(faults, false, &KernelFault::meant); }

std::string OclgrindReport::Coverage() const {
  if (launches_run == 0) return "";
  const char* whose = launches > 1 ? "their" : "the launch's";
  const std::string of_groups = groups_run == 0 ? "no group to its end"
                                : groups_run == groups
                                    ? (groups == 1 ? Format("{} one group", whose)
                                                   : Format("all {} of {} groups", groups, whose))
                                    : Format("{} of {} {} groups", groups_run, whose, groups);
  if (launches == 1) return Format("It ran {}.", of_groups);
  return Format("It ran {} {} launches, and {}.",
                launches_run == launches ? "all" : Format("{} of the", launches_run), launches,
                of_groups);
}

}  // namespace malibench

#include "bench/program/profile.h"

#include "base/format.h"
#include "base/terminal.h"
#include "bench/program/recording.h"
#include "bench/program/winning_groups.h"
#include "platform/vendors/arm_printf.h"

namespace malibench {

ProgramProfile ProfileProgram(const ProgramJob& job, const std::optional<std::string>& tuned,
                              bool traces) {
  StartProgramRequest request;
  request.record = {
      traces, intercept::PrintfExtension{kArmPrintf, kArmPrintfCallback, kArmPrintfBufferSize}};
  if (tuned) request.groups = WinningGroupsIn(*tuned).table;
  ProgramProfile profile;
  RunProgram(job, request, [&](const ProgramRun& run) {
    const Recording recording(run);
    profile = ProfileOf(run, recording);
    profile.has_tuned_groups = tuned.has_value();
    if (traces) profile.timeline = TimelineOf(run, recording);
    if (recording.counters->spans > intercept::kMostSpans)
      Warn(Format("the trace has only the first {} of {} spans. The totals have them all.",
                  intercept::kMostSpans, recording.counters->spans));
    return ExitCode::kOk;
  });
  return profile;
}

}  // namespace malibench

// What the library saw of a program.
#pragma once

#include "bench/program/program_run.h"
#include "model/results/program_profile.h"

namespace malibench {

struct Recording {
  explicit Recording(const ProgramRun& run);

  const intercept::Tally& TallyOf(uint32_t row) const { return counters->rows.at(row).tally; }

  std::unique_ptr<intercept::Counters> counters;
  std::vector<intercept::PlatformRecord> platforms;
  std::map<uint64_t, intercept::DeviceRecord> devices;  // By their keys.
  std::map<uint32_t, intercept::RowRecord> rows;
  std::map<uint32_t, intercept::Snapshot> snapshots;  // The best attempt at each row.
  std::vector<intercept::BuildRecord> builds;
  std::vector<intercept::FailedCall> failures;
};

ProgramProfile ProfileOf(const ProgramRun& run, const Recording& recording);

std::vector<TimelineSpan> TimelineOf(const ProgramRun& run, const Recording& recording);

}  // namespace malibench

#include "bench/program/recording.h"

#include <cstring>

#include "base/format.h"
#include "base/lists.h"
#include "platform/opencl/api.h"

namespace malibench {
namespace {

double SecondsOf(const intercept::Tally& tally) {
  return static_cast<double>(tally.nanoseconds) / 1e9;
}

int Worth(const intercept::Snapshot& snapshot) {
  return !snapshot.why_not.empty() ? 0 : snapshot.ChangesAny() ? 2 : 1;
}

std::string KernelInRow(const Recording& recording, uint32_t row) {
  return recording.rows.contains(row) ? recording.rows.at(row).kernel : "(others)";
}

}  // namespace

Recording::Recording(const ProgramRun& run)
    : counters(run.MappedRecord<intercept::Counters>(intercept::kCountersFile)) {
  constexpr uint64_t kMostLogBytes = 256 * kMiB;
  for (const std::string& text : Split(run.Record(intercept::kLogFile, kMostLogBytes), '\n')) {
    intercept::LogLine line;
    try {
      line = ParseJson(text).get<intercept::LogLine>();
    } catch (const std::exception&) {
      continue;  // A crash or a full disk has cut it short.
    }
    if (line.platform) platforms.push_back(*line.platform);
    if (line.device) devices[line.device->Key()] = *line.device;
    if (line.row && line.row->row < intercept::Counters::kRows) rows[line.row->row] = *line.row;
    if (line.snapshot &&
        Worth(*line.snapshot) >=
            Worth(snapshots.try_emplace(line.snapshot->row, *line.snapshot).first->second))
      snapshots[line.snapshot->row] = *line.snapshot;
    if (line.build) builds.push_back(*line.build);
    if (line.failed) failures.push_back(*line.failed);
  }
}

ProgramProfile ProfileOf(const ProgramRun& run, const Recording& recording) {
  using intercept::Activity;
  const intercept::Counters& counters = *recording.counters;
  const auto seconds = [&](Activity activity) {
    return SecondsOf(counters.activities.at(static_cast<size_t>(activity)));
  };
  ProgramProfile profile{.board = run.board,
                         .wait_status = run.wait_status,
                         .wall_seconds = run.seconds,
                         .start_seconds = seconds(Activity::kStarting),
                         .build_seconds = seconds(Activity::kBuilding),
                         .enqueue_seconds = seconds(Activity::kEnqueuing),
                         .wait_seconds = seconds(Activity::kWaiting),
                         .processes = counters.processes,
                         .threads = counters.threads,
                         .launches = counters.launches,
                         .launches_awaited = counters.launches_awaited,
                         .launches_changed = counters.launches_changed,
                         .saves_binaries = counters.binaries_fetched > 0};
  for (const intercept::PlatformRecord& platform : recording.platforms)
    AddOnce(profile.platforms, Format("'{}' through {}", platform.name, platform.library));
  for (const auto& [key, device] : recording.devices)
    profile.devices.push_back({device.name, device.is_cpu, device.shares_host_memory});
  for (uint32_t place = 0; place < intercept::Counters::kRows; ++place) {
    const intercept::Tally& tally = recording.TallyOf(place);
    if (tally.calls == 0) continue;
    const auto row = recording.rows.find(place);
    const intercept::RangeRecord* range =
        row != recording.rows.end() && row->second.range ? &*row->second.range : nullptr;
    profile.ranges.push_back({KernelInRow(recording, place), tally.calls, tally.timed,
                              SecondsOf(tally),
                              range != nullptr ? Volume(range->global) : UINT64_MAX,
                              range != nullptr && range->DriverChoosesGroup()});
  }
  for (size_t kind = 0; kind < counters.transfers.size(); ++kind) {
    const intercept::Tally& tally = counters.transfers.at(kind);
    if (tally.calls > 0)
      profile.transfers.push_back({intercept::kTransferNames.at(kind), tally.calls, tally.timed,
                                   tally.bytes, SecondsOf(tally)});
  }
  for (const intercept::BuildRecord& build : recording.builds) {
    if (build.failure) {
      AddOnce(profile.failed_builds, {build.options, *build.failure});
    } else {
      ++(build.origin == intercept::BuildRecord::kBinary ? profile.builds_from_binaries
                                                         : profile.builds_from_source);
    }
  }
  for (const intercept::FailedCall& failed : recording.failures)
    AddOnce(
        profile.failed_calls,
        ClError(failed.call + (failed.kernel.empty() ? "" : " of " + failed.kernel), failed.code)
            .what());
  return profile;
}

std::vector<TimelineSpan> TimelineOf(const ProgramRun& run, const Recording& recording) {
  using intercept::Span;
  const std::string bytes =
      run.Record(intercept::kSpansFile,
                 std::min(recording.counters->spans, intercept::kMostSpans) * sizeof(Span));
  std::vector<TimelineSpan> timeline;
  for (size_t at = 0; at + sizeof(Span) <= bytes.size(); at += sizeof(Span)) {
    Span span;
    std::memcpy(static_cast<void*>(&span), &bytes[at], sizeof(span));
    if (span.process == 0) continue;  // Its process died while it was being written.
    const bool is_activity = span.kind == Span::kActivity;
    timeline.push_back({is_activity                    ? intercept::kActivityNames.at(span.index)
                        : span.kind == Span::kTransfer ? intercept::kTransferNames.at(span.index)
                                                       : KernelInRow(recording, span.index),
                        is_activity                    ? "host"
                        : span.kind == Span::kTransfer ? "transfer"
                                                       : "kernel",
                        span.process, span.track, span.start, span.nanoseconds});
  }
  return timeline;
}

}  // namespace malibench

// What came of running a user's program under `profile`, `capture` or `apply`. Its times are
// observed, and no output was checked for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/case/settings.h"

namespace malibench {

struct TimelineSpan {
  std::string name;
  std::string_view category;  // "host", "kernel" or "transfer".
  uint32_t process = 0;
  uint32_t track = 0;  // A thread for the host, and otherwise a queue.
  uint64_t start = 0;
  uint64_t nanoseconds = 0;
};

struct ProgramProfile {
  struct Device {
    std::string name;
    bool is_cpu = false;
    bool shares_host_memory = false;
  };
  struct Launches {
    std::string kernel;
    uint64_t count = 0;
    uint64_t timed = 0;
    double seconds = 0;  // Of those that were timed.
    uint64_t work_items = 0;
    bool driver_chooses_group = false;
  };
  struct Transfers {
    std::string kind;
    uint64_t calls = 0;
    uint64_t timed = 0;
    uint64_t bytes = 0;
    double seconds = 0;
  };
  struct FailedBuild {
    std::string options;
    std::string log;
    bool operator==(const FailedBuild&) const = default;
  };

  std::string board;
  int wait_status = 0;
  double wall_seconds = 0;
  // Within OpenCL's calls, summed over the threads.
  double start_seconds = 0;
  double build_seconds = 0;
  double enqueue_seconds = 0;
  double wait_seconds = 0;
  uint64_t processes = 0;  // That loaded the library.
  uint64_t threads = 0;    // That called OpenCL.
  uint64_t launches = 0;
  uint64_t launches_awaited = 0;
  uint64_t launches_changed = 0;
  bool saves_binaries = false;
  bool has_tuned_groups = false;
  uint64_t builds_from_source = 0;
  uint64_t builds_from_binaries = 0;
  std::vector<std::string> platforms;  // That it was offered, each with its library.
  std::vector<Device> devices;
  std::vector<Launches> ranges;  // One for each kernel and range.
  std::vector<Transfers> transfers;
  std::vector<FailedBuild> failed_builds;
  std::vector<std::string> failed_calls;
  std::vector<TimelineSpan> timeline;

  // Nothing, if threads overlap so much that it cannot be told.
  std::optional<double> HostSeconds() const;
  double KernelSeconds() const;
  uint64_t TimedLaunches() const;
  double TransferSeconds() const;
  // One for each name, the costliest first.
  std::vector<Launches> Kernels() const;
};

struct CaptureSummary {
  struct Launch {
    std::string kernel;
    uint64_t first = 0;  // Its place among the program's launches.
    uint64_t count = 0;
    double seconds = 0;
    std::vector<uint64_t> range;
    std::string manifest;  // Empty if it was not kept.
    std::string why_not;
    bool is_tunable = false;
    bool stands_for_others = false;  // Whose arguments have other values.
    std::string non_finite;          // As in ProbeResult.
    std::string non_finite_input;
  };

  std::string folder;
  ProgramProfile profile;
  std::vector<Launch> launches;  // The costliest first.
  uint64_t bytes = 0;
  std::optional<size_t> device;  // The index of the program's, if the machine has several.
  std::string library;           // Through which alone that device is found, if it is.

  size_t Kept() const;
};

struct AppliedGroups {
  struct Row {
    std::string kernel;
    std::vector<uint64_t> range;
    std::vector<uint64_t> group;
    double gain = 1;  // In its tuning.
    uint64_t changed = 0;
    uint64_t refused = 0;
    uint64_t elsewhere = 0;  // On another device or driver.
  };

  std::string board;
  int wait_status = 0;
  size_t launches_tuned = 0;
  std::vector<std::string> in_dispute;  // Kernels whose variants have no winner in common.
  uint64_t launches = 0;
  uint64_t without_source = 0;
  std::vector<Row> rows;
  Variables variables;
};

}  // namespace malibench

// What came of one case.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/case/case_id.h"
#include "model/case/check_kind.h"
#include "model/results/metrics.h"
#include "model/results/oclgrind_report.h"
#include "model/results/round_times.h"
#include "model/results/search_record.h"
#include "model/results/soak.h"

namespace malibench {

// What one repetition of a case does. Its plan gives this, and no clock.
struct Work {
  // For a case whose work was fitted to the device. Its time and counts are for the nominal amount.
  struct Fitted {
    std::string unit;
    uint64_t nominal = 0;
    uint64_t run = 0;
  };

  std::optional<uint64_t> bytes;
  std::optional<uint64_t> index_bytes;
  std::optional<uint64_t> scratch_bytes;  // Memory that it needs between its steps.
  std::optional<uint64_t> flops;
  std::optional<uint64_t> accesses;
  std::optional<uint64_t> size;  // Of one array, where --size sets that.
  // Where the case has sizes of its own: those, the elements of each array as "NAME[]", and of all
  // outputs as "[]". Release 0.2 recorded none, so its rows have an empty map.
  std::optional<std::map<std::string, double>> sizes;
  std::optional<Fitted> fitted;
  bool transfer = false;  // Its bytes pass between the host and the device.
  bool rereads = false;   // It reads bytes more than once, so its rate is not the memory's.
  bool in_cache = false;  // Its arrays fit the device's cache.
};

// The kernel as it was built and launched.
struct Launch {
  std::string kernel;
  std::string build_options;
  std::vector<uint64_t> local_size;
  std::vector<uint64_t> global_size;
  std::vector<uint64_t> global_offset;

  std::string FunctionName() const { return kernel.substr(0, kernel.find(' ')); }
};

// One of a pipeline's launches, as it is first made.
struct PipelineLaunch : Launch {
  uint32_t count = 0;         // In one pass.
  bool range_varies = false;  // From one step to the next.
  // Of all `count` together, from passes with an event on every launch, if events are trusted.
  std::optional<double> time;
  std::optional<double> share;  // Of the sum of those times.
};

struct Measurement {
  RoundTimes times;
  Work work;
  Metrics metrics;
  std::optional<Energy> energy;
  std::optional<Configuration> config;  // Absent if it launches no kernel, as is the next.
  std::optional<Launch> launch;
  std::vector<PipelineLaunch> launches;    // Of a pipeline, whose `launch` is the last of these.
  std::optional<OutputError> error;        // Of a user's case.
  std::optional<OclgrindReport> oclgrind;  // Of the winner of a user's tuning.
  CheckKind check = CheckKind::kHost;
  // Of a captured launch that `apply` may change: the hash by which it knows the program.
  std::optional<std::string> recorded_program;
  std::optional<std::string> second_inputs_fault;  // Why some inputs were not checked.
  std::vector<TrialRecord>
      ranking;  // The configurations that it was chosen from, the fastest first.
  std::vector<Contrast> contrasts;  // With the cases that it was timed beside.
  std::string baseline;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  bool throttled = false;
  bool rested = false;  // It was throttled, and was measured again after a rest.

  double Time() const;
  std::vector<PipelineLaunch> AllLaunches() const;  // A single launch is a pipeline of one.
  uint32_t LaunchCount() const;
  std::string ConfigText() const { return config ? config->Text() : ""; }
  bool HasNamedParameters() const { return config && !config->is_shape; }
  std::optional<double> Rate() const;  // Useful bytes a second.
  std::optional<double> OperationRate() const;
  double Spread() const;  // The larger of the noise within rounds and between them.
  std::optional<double> TimeAt(const Configuration& other) const;
  const Contrast* ContrastWith(const std::string& other) const;
  // It moves so little that its rate tells more of the launch than of the memory.
  bool IsLaunchBound() const;
  void MarkRested();
  // Marks a figure whose times are too far apart to mean much.
  void RemarkOnNoise();
  void AddRound(const Measurement& round);
};

// Only a verified case has a Measurement, so no code can print a time for any other.
struct Outcome {
  CaseId id;
  // In this order, so that the default is a failure.
  std::variant<NotMeasured, Measurement> result;
  std::optional<SearchRecord> search;

  const std::string& name() const { return id.name(); }
  const Measurement* measured() const { return std::get_if<Measurement>(&result); }
  const NotMeasured* not_measured() const { return std::get_if<NotMeasured>(&result); }
  bool IsFault() const {
    return not_measured() != nullptr && not_measured()->status != NotMeasured::kUnsupported;
  }
};
MALIBENCH_JSON(Outcome);

// Turns a ratio of times into one of costs: byte for byte where both move bytes.
double CostPerTime(const Measurement& of, const Measurement& against);
// From the two medians, however far apart in time they were taken.
double CostRatio(const Measurement& of, const Measurement& against);

}  // namespace malibench

// What came of one case. Times are nanoseconds for one repetition of its work.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/case_id.h"
#include "model/configuration.h"
#include "model/contrast.h"
#include "model/soak.h"

namespace malibench {

inline constexpr size_t kMaxRounds = 1000;
inline constexpr size_t kMaxAttempts = 5000;
inline constexpr uint32_t kCheckRevision = 2;

// A configuration that a search checked and timed.
struct Trial {
  Configuration config;
  double time = 0;
  double noise = 0;
};
MALIBENCH_JSON(Trial);

// For a case whose work was fitted to the device. Its time and bytes are for the nominal amount.
struct Work {
  std::string unit;
  uint64_t nominal = 0;
  uint64_t run = 0;
};
MALIBENCH_JSON(Work);

// The kernel as it was built and launched.
struct Launch {
  std::string kernel;
  std::string build_options;
  std::vector<uint64_t> local_size;
  std::vector<uint64_t> global_size;
  std::vector<uint64_t> global_offset;
};
MALIBENCH_JSON(Launch);

struct Measurement {
  std::vector<double> round_times;       // A median for each round.
  std::vector<double> round_host_times;  // Kept by AddRound; read them with HostTimes().
  double host_time = 0;
  double noise = 0;  // The samples' interquartile range over their median.
  uint64_t iterations = 0;
  std::string timer;  // "device" or "host".
  std::optional<uint64_t> bytes;
  std::optional<uint64_t> index_bytes;
  std::optional<uint64_t> scratch_bytes;  // Memory that it needs between its steps.
  std::optional<uint64_t> flops;
  std::optional<double> peak_flops_per_second;  // In theory, at the clock that it ran at.
  std::optional<double> doubled_steps;          // Its time over that of half the steps.
  std::optional<uint64_t> accesses;
  bool transfer = false;         // Its bytes pass between the host and the device.
  bool rereads = false;          // It reads bytes more than once, so its rate is not the memory's.
  std::optional<uint64_t> size;  // Of one array.
  std::optional<Work> work;
  std::optional<Configuration> config;
  std::optional<Launch> launch;
  std::vector<Trial> trials;  // The fastest first.
  bool tuned = false;         // Every shape was tried.
  std::optional<double> preparation_time;
  std::optional<double> launch_floor;  // What its launches would take if they did no work.
  bool in_cache = false;               // Its arrays fit the device's cache.
  std::vector<Contrast> contrasts;     // With the cases that it was timed beside.
  std::optional<double> core_share;    // Of a processor's cores, while it ran.
  // For a user's kernel, what it was held to: "expected", "reference" or "consistent".
  std::string check;
  std::optional<std::string> second_inputs_fault;  // Why some inputs were not checked.
  // The manifest's sizes, the elements of each array as "NAME[]", and of all outputs as "[]".
  std::optional<std::map<std::string, double>> sizes;
  std::string baseline;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  bool throttled = false;
  bool rested = false;  // It was throttled, and was measured again after a rest.
  std::optional<double> gpu_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> celsius;
  std::optional<double> gpu_watts;  // Over the window of `energy`. Release 0.1 took one reading.
  std::optional<Energy> energy;

  double Time() const;
  std::string ConfigText() const;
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
  // By the host's clock, for each round. Release 0.1 kept only one figure for them all.
  std::vector<double> HostTimes() const;
  // Two clocks are never pooled: one round timed on the host puts every round on the host's clock.
  void AddRound(const Measurement& round);
};
MALIBENCH_JSON(Measurement);

// "the reference kernel", for a Measurement's `check`.
const char* CheckedAgainst(const std::string& check);

struct NotMeasured {
  enum Status : uint8_t { kUnsupported, kWrongResult, kFailed };
  Status status = kFailed;
  std::string reason;
  bool driver_error = false;  // The driver failed or died, as it may once its process has worn out.
  bool only_with_signs = false;  // It was wrong only on inputs that the manifest may not hold for.

  const char* StatusName() const;
  // Files hold only the reason, so these go by its words.
  bool DidNotBuild() const { return reason.find("CL_BUILD_PROGRAM_FAILURE") != std::string::npos; }
  bool TimedOut() const { return reason.find("timed out after") != std::string::npos; }
};

// One configuration of a user's kernel, as a search found it.
struct Attempt {
  Configuration config;
  std::optional<NotMeasured> fault;
  double time = 0;
  double noise = 0;
};
MALIBENCH_JSON(Attempt);

// The search of a user's kernel. Until it is finished, the outcome is that of the best so far.
struct SearchRecord {
  std::vector<Attempt> attempts;  // In order, the default first.
  bool finished = false;
  uint32_t check_revision = 1;  // Of the check that the attempts passed. Release 0.2's is 1.
  double seconds = 0;
  double combinations = 0;          // Before `require`.
  std::optional<uint64_t> allowed;  // If they are few enough to count.
  // From timing the finalists and the default side by side.
  uint32_t finalists = 0;
  std::optional<PairedTurns> gain;  // The winner's time over the default's, if it is another.
  std::vector<Configuration> ties;

  // The attempts that were measured, the fastest first.
  std::vector<Trial> Ranking() const;
};
MALIBENCH_JSON(SearchRecord);

// Only a verified case has a Measurement, so no code can print a time for any other.
struct Outcome {
  CaseId id;
  std::variant<NotMeasured, Measurement>
      result;  // In this order, so that the default is a failure.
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

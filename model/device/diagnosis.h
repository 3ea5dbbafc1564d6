// What `check` and `compile` learn of a driver's health.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json_fwd.h"
#include "model/case/check_kind.h"
#include "model/case/configuration.h"
#include "model/device/discovery.h"
#include "model/results/oclgrind_report.h"

namespace malibench {

struct ProbeResult {
  enum class Status : uint8_t { kPassed, kFailed, kUnsupported };
  enum class Fault : uint8_t { kNone, kValues, kPrintf, kTimer, kError };

  std::string name;
  Status status = Status::kFailed;
  Fault fault = Fault::kNone;  // For a failure.
  std::string detail;
  std::string printed;   // By a user's kernel.
  std::string warnings;  // The compiler's, about that kernel.
  // These two are for a captured launch.
  std::string rounding;    // How it differs from its recording, if rounding explains that.
  std::string non_finite;  // "makes a NaN or an infinity from finite inputs: ...", if it does.
  std::string non_finite_input;  // The name of an input that holds one already.
};
MALIBENCH_JSON(ProbeResult);
MALIBENCH_ENUM_NAMES(ProbeResult::Status, "passed", "failed", "unsupported");
MALIBENCH_ENUM_NAMES(ProbeResult::Fault, "", "values", "printf", "timer", "error");

// The probes of a user's kernel. The third is only for --for, and the last two need a board.
inline constexpr const char* kUnoptimisedProbe = "unoptimised";
inline constexpr const char* kOptimisedProbe = "optimised";
inline constexpr const char* kFlushedProbe = "denormals-flushed";
inline constexpr const char* kDeskProbePrefix = "this-machine/";
inline constexpr const char* kAgreementProbe = "same-outputs";

// Mesa's static figures for one kernel.
struct MaliStatistics {
  uint32_t instructions = 0;
  std::optional<uint32_t> registers;
  double occupancy = 0;  // The share of a core's threads that its registers leave room for.
  uint32_t spills = 0;
  uint32_t fills = 0;
  std::optional<std::string> bound_by;  // The unit with the most cycles.
};
MALIBENCH_JSON(MaliStatistics);

struct BuildResult {
  enum class Status : uint8_t { kBuilt, kFailed, kUnsupported };

  std::string file;
  std::string kernel;
  std::string options;
  bool seed = false;
  Status status = Status::kFailed;
  std::string reason;
  std::optional<uint64_t> group_limit;
  std::optional<uint64_t> private_bytes;
  std::optional<double> build_seconds;
  std::optional<uint64_t> empty_private_bytes;  // What the driver reports for an empty kernel.
  std::optional<uint64_t> local_bytes;          // Without its arguments'.
  std::optional<MaliStatistics> mali;
  // The first case and configuration that have this build.
  std::string name;
  std::optional<Configuration> config;
};
MALIBENCH_JSON(BuildResult);
MALIBENCH_ENUM_NAMES(BuildResult::Status, "built", "failed", "unsupported");

// What --for finds. Each of its texts is a clause.
struct TargetReport {
  std::string model;
  std::vector<std::string> broken_limits;
  std::vector<std::string> doubts;       // It may break a limit that is not known for sure.
  std::vector<std::string> not_checked;  // What, and why.
  std::vector<BuildResult> builds;       // Of `check`, whose results are probes.
  uint64_t builds_left = 0;              // That the budget did not reach.
};

struct Diagnosis {
  using Results = std::variant<std::vector<ProbeResult>, std::vector<BuildResult>>;

  std::string board;  // Empty for this machine.
  std::string device;
  Results results;
  // For a user's kernel: its case, what it was held to, and this machine's device if that ran it
  // too.
  std::string user_case;
  CheckKind check = CheckKind::kHost;
  std::string desk;
  std::string second_inputs_fault;
  std::optional<OclgrindReport> oclgrind;
  std::optional<TargetReport> target;
  std::optional<uint64_t> recorded_launch;  // Of a captured one: its place among the program's.
  // Among the cases that this device is given.
  size_t place = 0;
  size_t count = 1;

  bool Passed() const;
};

// A line for each library, platform or device that gave nothing.
std::vector<std::string> FailedAttempts(const Discovery& discovery);

}  // namespace malibench

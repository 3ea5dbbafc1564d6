// Did each case get slower between two runs on one device? docs/comparing-runs.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/results/run.h"
#include "report/regression/statistics.h"

namespace malibench {

// Changes are fractions: 0.05 is 5%.
inline constexpr double kDefaultThreshold = 0.05;
// Noise excuses no larger change that lasts, or a regression could hide behind its own jitter.
inline constexpr double kMostDrift = 0.75;

enum class Ruling : uint8_t {
  kBroken,
  kSlower,
  kFaster,
  kInconclusive,
  kSame,
  kNotComparable,
  kKnownFailure,
  kExcluded
};
MALIBENCH_ENUM_NAMES(Ruling, "broken", "slower", "faster", "inconclusive", "same", "not comparable",
                     "known failure", "excluded");

struct CaseVerdict {
  std::string name;
  Ruling verdict = Ruling::kNotComparable;
  bool no_slower = false;     // That much is shown, though the verdict may be inconclusive.
  bool suspect = false;       // There is a sign of a slowdown, but no proof.
  bool unsupported = false;   // The device could run it in neither run, so it says nothing.
  bool excused = false;       // --expect or --exclude accounts for the side that was not measured.
  bool passes_again = false;  // It is listed as a known failure, and the new run measured it.
  std::string reason;
  std::string cure;  // What would decide it.
  // Both by one clock: the host's, if the timers differ.
  std::optional<double> old_time;
  std::optional<double> new_time;
  std::optional<RatioEstimate> estimate;  // Of the new time over the old.
  std::optional<double> p_value;          // After Holm's correction.

  bool IsRegression() const { return verdict == Ruling::kBroken || verdict == Ruling::kSlower; }
};

// The worst come first.
std::vector<CaseVerdict> Judge(const Run& before, const Run& after, double threshold,
                               const KnownFailures& known = {});

}  // namespace malibench

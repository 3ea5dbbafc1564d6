// What timing two cases side by side showed, and how far it can be trusted. The worker uses this to
// decide where to spend samples, and the report to give its answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/json_fwd.h"
#include "base/sample.h"

namespace malibench {

// One round's turns, in each of which both cases ran.
struct PairedTurns {
  double ratio = 1;      // Of their times: a trimmed geometric mean.
  double error = 0;      // The standard error of its logarithm.
  double spread = 0;     // The interquartile range of the turns' logarithms.
  uint32_t degrees = 0;  // Of freedom. At 0 nothing is known of the error.

  bool IsSound() const {
    return ratio > 1e-15 && ratio < 1e15 && error >= 0 && spread >= 0 && spread < 100;
  }
};
MALIBENCH_JSON(PairedTurns);

// Takes the logarithm of each turn's ratio. Trimming a fifth from each end discards stalls.
PairedTurns Summarised(Sample log_ratios);

struct Contrast {
  std::string against;
  std::vector<PairedTurns> rounds;  // Never empty.
  bool throttled = false;
};
MALIBENCH_JSON(Contrast);

enum class Verdict : uint8_t { kOpen, kFaster, kSlower, kSame };
MALIBENCH_ENUM_NAMES(Verdict, "open", "faster", "slower", "same");

struct Estimate {
  // Stands for no bound at all, which JSON cannot hold.
  static constexpr double kUnbounded = 1000;

  double ratio = 1;
  double margin = kUnbounded;  // The truth lies between ratio / margin and ratio * margin.
  double least_margin = 1;     // What no number of further samples would remove.

  double Low() const { return ratio / margin; }
  double High() const { return ratio * margin; }
  Estimate Times(double factor) const { return {ratio * factor, margin, least_margin}; }
  Verdict Judge() const;
  // How many times the samples would probably bring a verdict, or 0 if no number would.
  double SamplesWanted() const;
};

// A pair is judged after this many turns, and again each time that their number doubles.
inline constexpr uint32_t kFirstLook = 6;
inline constexpr uint32_t kLastLook = 192;

// All the intervals of a run that makes so many `comparisons` hold together 19 times in 20.
Estimate EstimateOf(const std::vector<PairedTurns>& rounds, uint32_t comparisons);

// The value that Student's t passes, on either side, with this probability.
double StudentLimit(uint32_t degrees, double probability);

}  // namespace malibench

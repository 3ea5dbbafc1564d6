// Did one device get slower between two runs? docs/results.md gives the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.h"
#include "report/analysis/statistics.h"

namespace malibench {

enum class Verdict : uint8_t { kBroken, kSlower, kFaster, kInconclusive, kSame, kNotComparable };

const char* VerdictName(Verdict verdict);

struct CaseVerdict {
  std::string name;
  Verdict verdict = Verdict::kNotComparable;
  std::string reason;
  std::string cure;  // For a case that both runs measured, and that is not decided.
  std::optional<double> old_time;
  std::optional<double> new_time;
  std::optional<RatioEstimate> estimate;  // Of the new time over the old.
  std::optional<double> p_value;          // After Holm's correction.

  bool IsRegression() const { return verdict == Verdict::kBroken || verdict == Verdict::kSlower; }
  bool IsDecided() const {
    return verdict != Verdict::kInconclusive && verdict != Verdict::kNotComparable;
  }
};

// The worst come first. `threshold` is a fraction.
std::vector<CaseVerdict> Judge(const Run& before, const Run& after, double threshold);

}  // namespace malibench

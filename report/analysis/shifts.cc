#include "report/analysis/shifts.h"

#include <algorithm>
#include <cmath>

#include "report/analysis/verdicts.h"

namespace malibench {
namespace {

// As a logarithm. The usual move from one run to the next takes in drift, which no one run records.
double Tolerance(const std::vector<double>& times, const std::vector<double>& noises) {
  constexpr size_t kEnoughMoves = 5;
  Sample moves;
  for (size_t i = 1; i < times.size(); ++i)
    moves.push_back(std::abs(std::log(times[i] / times[i - 1])));
  const double drift =
      std::max(3 * Median(noises), moves.size() >= kEnoughMoves ? 5 * Median(moves) : 0);
  return std::clamp(drift, std::log1p(kDefaultThreshold), std::log1p(kMostDrift));
}

}  // namespace

std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises) {
  constexpr size_t kLevelRuns = 9;
  constexpr size_t kStepRuns = 3;
  std::vector<Shift> shifts;
  if (times.size() < 2) return shifts;
  const double tolerance = Tolerance(times, noises);
  Sample recent = {times[0]};
  for (size_t i = 1; i < times.size(); ++i) {
    const double level = Median(recent);
    const auto side = [&](size_t at) {
      const double offset = std::log(times[at] / level);
      return offset > tolerance ? 1 : offset < -tolerance ? -1 : 0;
    };
    if (side(i) == 0) {
      recent.push_back(times[i]);
      if (recent.size() > kLevelRuns) recent.erase(recent.begin());
      continue;
    }
    Sample away;
    for (size_t at = i; at < times.size() && away.size() < kStepRuns && side(at) == side(i); ++at) {
      away.push_back(times[at]);
    }
    const bool step = away.size() == kStepRuns;
    const bool open = i + away.size() == times.size();
    shifts.push_back({i, step ? "step" : open ? "new" : "spike", Median(away) / level});
    if (step) recent = away;
    if (step || open) i += away.size() - 1;
  }
  return shifts;
}

}  // namespace malibench

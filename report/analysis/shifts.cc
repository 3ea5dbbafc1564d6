#include "report/analysis/shifts.h"

#include <algorithm>
#include <cmath>
#include <optional>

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

std::optional<Shift> CreepWithin(const std::vector<double>& times, size_t first, size_t end,
                                 double tolerance) {
  constexpr size_t kEndRuns = 5;
  constexpr double kBegun = 0.05;  // Of the whole change.
  if (end < first + 2 * kEndRuns) return std::nullopt;
  const auto level = [&](size_t at) {
    const auto start = times.begin() + static_cast<std::ptrdiff_t>(at);
    return Median(Sample(start, start + kEndRuns));
  };
  const double before = level(first);
  size_t from = end - kEndRuns;
  const double change = std::log(level(from) / before);
  if (std::abs(change) <= tolerance) return std::nullopt;
  while (from > first && std::log(level(from) / before) / change > kBegun) --from;
  return Shift{end - 1, "creep", std::exp(change), from};
}

}  // namespace

std::vector<Shift> FindShifts(const std::vector<double>& times, const std::vector<double>& noises) {
  constexpr size_t kLevelRuns = 9;
  constexpr size_t kStepRuns = 3;
  std::vector<Shift> shifts;
  if (times.size() < 2) return shifts;
  const double tolerance = Tolerance(times, noises);
  Sample recent = {times[0]};
  size_t on_level = 0;
  for (size_t i = 1; i < times.size(); ++i) {
    const double level = Median(recent);
    const auto side = [&](size_t at) {
      const double offset = std::log(times[at] / level);
      return offset > tolerance ? 1 : offset < -tolerance ? -1 : 0;
    };
    if (side(i) == 0) {
      on_level = i;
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
    shifts.push_back({i, step ? "step" : open ? "new" : "spike", Median(away) / level, on_level});
    if (step) recent = away;
    if (step || open) i += away.size() - 1;
    if (step) on_level = i;
  }
  return shifts;
}

std::vector<Shift> FindCreeps(const std::vector<double>& times, const std::vector<double>& noises,
                              const std::vector<Shift>& shifts) {
  std::vector<Shift> creeps;
  if (times.size() < 2) return creeps;
  const double tolerance = Tolerance(times, noises);
  size_t first = 0;
  const auto end_stretch = [&](size_t end) {
    if (const auto creep = CreepWithin(times, first, end, tolerance)) creeps.push_back(*creep);
    first = end;
  };
  for (const Shift& shift : shifts) {
    if (shift.kind != "spike") end_stretch(shift.at);
  }
  end_stretch(times.size());
  return creeps;
}

}  // namespace malibench

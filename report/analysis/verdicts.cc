#include "report/analysis/verdicts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/format.h"

namespace malibench {
namespace {

constexpr double kAlpha = 0.05;
// Runs drift apart by more than their own rounds do, so a rank test alone raises false alarms. A
// change must also pass these multiples of the spread between rounds, and of the noise within one.
constexpr double kRoundSpreads = 3;
constexpr double kSampleSpreads = 2;
constexpr double kSpreadsWithoutTest = 6;
constexpr double kLeastChangeWithoutTest = 0.25;
constexpr size_t kAdvisedRounds = 10;

// The least change that drift cannot explain.
double Drift(const Measurement& measured) {
  return std::max(kRoundSpreads * RelativeSpread(measured.round_times),
                  kSampleSpreads * measured.noise);
}

// What disturbs a machine for a whole run leaves some cases steady by luck, so no case is taken to
// be quieter than the run's median. Cases timed on the host have a noise of their own.
double TypicalDrift(const Run& run, const std::string& timer) {
  Sample drifts;
  for (const Outcome& outcome : run.outcomes) {
    const Measurement* measured = outcome.measured();
    if (measured != nullptr && measured->timer == timer) drifts.push_back(Drift(*measured));
  }
  return Median(drifts);
}

void Decide(CaseVerdict& row, const Measurement& before, const Measurement& after,
            double typical_drift, double threshold, size_t tests) {
  const auto can_test = [&](size_t a, size_t b) {
    return SmallestP(a, b) * static_cast<double>(tests) < kAlpha;
  };
  const bool tested = can_test(before.round_times.size(), after.round_times.size());
  const double spread = std::max(before.Spread(), after.Spread());
  const double drift = std::max({Drift(before), Drift(after), typical_drift});
  RatioEstimate& estimate =
      row.estimate.emplace(EstimateRatio(before.round_times, after.round_times));
  if (!tested) {
    row.p_value.reset();
    estimate.low = std::min(estimate.low, estimate.ratio / (1 + spread));
    estimate.high = std::max(estimate.high, estimate.ratio * (1 + spread));
  }
  const bool slower = estimate.ratio > 1;
  const double change = std::max(estimate.ratio, 1 / estimate.ratio) - 1;
  const bool real =
      tested ? row.p_value < kAlpha && change > drift
             : change > std::max({kLeastChangeWithoutTest, kSpreadsWithoutTest * spread, drift});
  row.verdict = Verdict::kInconclusive;
  if (real && change > threshold) {
    if ((slower ? after : before).throttled) {
      row.reason = "the slower run was throttled";
      row.cure = "Cool the board, or raise --cool-down.";
    } else {
      row.verdict = slower ? Verdict::kSlower : Verdict::kFaster;
    }
  } else if (!tested) {
    size_t needed = 2;
    while (!can_test(needed, needed)) ++needed;
    needed = std::max(needed, kAdvisedRounds);
    row.reason = Format("run both with --rounds {}", needed);
    row.cure = Format("Run both sides with --rounds {}.", needed);
  } else if (change <= threshold &&
             std::max(estimate.high, 1 / estimate.low) - 1 <= 2 * threshold) {
    row.verdict = Verdict::kSame;
  } else {
    row.reason = Format("noise could explain {:.1f}%", 100 * drift);
    row.cure = Format(
        "Noise could explain a change of {:.1f}%: quieten the machine, or raise --threshold.",
        100 * drift);
  }
}

// A driver that loses its timer must not hide a slowdown behind that: both runs have a host time.
void DecideByHostTime(CaseVerdict& row, const Measurement& before, const Measurement& after,
                      double threshold) {
  if (before.host_time <= 0 || after.throttled) return;
  const double ratio = after.host_time / before.host_time;
  const double spread = std::max(before.Spread(), after.Spread());
  if (ratio - 1 <= std::max({threshold, kLeastChangeWithoutTest, kSpreadsWithoutTest * spread}))
    return;
  row.verdict = Verdict::kSlower;
  row.reason = Format("{} by the host's clock; the timers differ", FormatRatio(ratio));
}

std::string Describe(const Outcome* outcome) {
  if (outcome == nullptr) return "missing";
  return Format("{}: {}", outcome->not_measured()->StatusName(), outcome->not_measured()->reason);
}

}  // namespace

const char* VerdictName(Verdict verdict) {
  constexpr std::array kNames = {"broken",       "slower", "faster",
                                 "inconclusive", "same",   "not comparable"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::vector<CaseVerdict> Judge(const Run& before, const Run& after, double threshold) {
  std::vector<CaseVerdict> rows;
  rows.reserve(before.outcomes.size());
  for (const Outcome& outcome : before.outcomes) rows.push_back({outcome.name()});
  for (const Outcome& outcome : after.outcomes) {
    if (before.Find(outcome.name()) == nullptr) rows.push_back({outcome.name()});
  }
  std::vector<CaseVerdict*> comparable;
  std::vector<double> p_values;
  for (CaseVerdict& row : rows) {
    const Measurement* old_case = before.Measured(row.name);
    const Measurement* new_case = after.Measured(row.name);
    if (old_case != nullptr) row.old_time = old_case->Time();
    if (new_case != nullptr) row.new_time = new_case->Time();
    if (old_case == nullptr) {
      row.reason = "was " + Describe(before.Find(row.name));
    } else if (new_case == nullptr) {
      row.verdict = Verdict::kBroken;
      row.reason = "now " + Describe(after.Find(row.name));
    } else if (old_case->size != new_case->size || old_case->bytes != new_case->bytes) {
      row.reason = "the sizes differ";
      row.cure = "Run both sides with the same --size.";
    } else if (old_case->timer != new_case->timer) {
      row.reason = "one was timed on the host, one on the device";
      row.cure = "One side's driver has lost its timer: see 'malibench check'.";
      DecideByHostTime(row, *old_case, *new_case, threshold);
    } else {
      comparable.push_back(&row);
      p_values.push_back(MannWhitneyP(old_case->round_times, new_case->round_times));
    }
  }
  p_values = Holm(p_values);
  std::map<std::string, double> typical_drifts;
  for (size_t i = 0; i < comparable.size(); ++i) {
    CaseVerdict& row = *comparable[i];
    row.p_value = p_values[i];
    const Measurement& old_case = *before.Measured(row.name);
    const auto [typical, first] = typical_drifts.try_emplace(old_case.timer);
    if (first) {
      typical->second =
          std::max(TypicalDrift(before, old_case.timer), TypicalDrift(after, old_case.timer));
    }
    Decide(row, old_case, *after.Measured(row.name), typical->second, threshold, comparable.size());
  }
  std::ranges::stable_sort(rows, {}, &CaseVerdict::verdict);
  return rows;
}

}  // namespace malibench

#include "model/results/contrast.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(PairedTurns, ratio, error, spread, degrees);
MALIBENCH_JSON_FIELDS(Contrast, against, rounds, throttled);

namespace {

constexpr double kLeastDifference = 1.02;
constexpr double kWidestSame = 1.05;

// The chance that |t| < sqrt(degrees) * tan(angle): a finite series for whole degrees.
double StudentWithin(uint32_t degrees, double angle) {
  const bool odd = degrees % 2 == 1;
  const double cosine = std::cos(angle);
  double sum = 0;
  double term = odd ? cosine : 1;
  for (uint32_t power = odd ? 1 : 0; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  sum *= std::sin(angle);
  return odd ? (angle + sum) * 2 / std::numbers::pi : sum;
}

}  // namespace

double StudentLimit(uint32_t degrees, double probability) {
  degrees = std::min(degrees, 200U);  // Beyond this it hardly moves.
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (StudentWithin(degrees, middle) < 1 - probability ? low : high) = middle;
  }
  return std::sqrt(degrees) * std::tan(high);
}

// Yuen's method: the mean of the trimmed values, with an error from the winsorised ones.
PairedTurns Summarised(Sample log_ratios) {
  std::ranges::sort(log_ratios);
  const auto cut = static_cast<std::ptrdiff_t>(log_ratios.size() / 5);
  const Sample kept(log_ratios.begin() + cut, log_ratios.end() - cut);
  PairedTurns turns{.ratio = std::exp(Mean(kept)),
                    .spread = Quantile(log_ratios, 0.75) - Quantile(log_ratios, 0.25),
                    .degrees = static_cast<uint32_t>(kept.size() - 1)};
  if (turns.degrees == 0) return turns;
  for (double& value : log_ratios) value = std::clamp(value, kept.front(), kept.back());
  turns.error = std::sqrt(SquaresAboutMean(log_ratios) / turns.degrees / (turns.degrees + 1));
  return turns;
}

Estimate EstimateOf(const std::vector<PairedTurns>& rounds, uint32_t comparisons) {
  constexpr double kRisk = 0.05;
  constexpr double kLooks = 7;  // From the first to the last, and one when the time runs out.
  // Where arrays lie in memory, and which shape won, move a ratio in ways that no turn shows. On a
  // disturbed machine the two cases also suffer unequally.
  constexpr double kUnseen = 0.01;
  constexpr double kShareOfSpread = 0.5;
  Sample logs;
  Sample spreads;
  double variance = 0;
  uint32_t degrees = 0;
  for (const PairedTurns& round : rounds) {
    logs.push_back(std::log(round.ratio));
    spreads.push_back(round.spread);
    variance += round.error * round.error;
    degrees += std::min(round.degrees, kLastLook);
  }
  const auto count = static_cast<double>(rounds.size());
  Estimate estimate{.ratio = std::exp(Mean(logs))};
  variance /= count * count;
  if (count > 1) variance = std::max(variance, SquaresAboutMean(logs) / (count - 1) / count);
  if (degrees == 0) degrees = static_cast<uint32_t>(rounds.size() - 1);
  if (degrees == 0) return estimate;
  const double limit = StudentLimit(degrees, kRisk / kLooks / std::max(comparisons, 1U));
  const double unseen = kUnseen + kShareOfSpread * Median(spreads);
  estimate.least_margin = std::exp(unseen);
  estimate.margin = std::min(Estimate::kUnbounded, std::exp(unseen + limit * std::sqrt(variance)));
  return estimate;
}

Verdict Estimate::Judge() const {
  if (margin >= kUnbounded) return Verdict::kOpen;
  if (ratio >= kLeastDifference && Low() > 1) return Verdict::kSlower;
  if (ratio <= 1 / kLeastDifference && High() < 1) return Verdict::kFaster;
  return Low() >= 1 / kWidestSame && High() <= kWidestSame ? Verdict::kSame : Verdict::kOpen;
}

double Estimate::SamplesWanted() const {
  const double difference = std::abs(std::log(ratio));
  const double room =
      std::max(difference, std::log(kWidestSame) - difference) - std::log(least_margin);
  return room > 0 ? std::pow(std::log(margin / least_margin) / room, 2) : 0;
}

}  // namespace malibench

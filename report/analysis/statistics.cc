#include "report/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace malibench {
namespace {

// Twice each value's rank, so that the shared ranks of ties are whole numbers too.
std::vector<size_t> DoubledRanks(const Sample& values) {
  Sample sorted = values;
  std::ranges::sort(sorted);
  std::vector<size_t> ranks;
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<size_t>((first - sorted.begin()) + (last - sorted.begin()) + 1));
  }
  return ranks;
}

// The share of all choices of `chosen` ranks whose sum is as far out as `sum`, on its nearer side.
double ExactTail(const std::vector<size_t>& ranks, size_t chosen, size_t sum) {
  const size_t most = ranks.size() * (ranks.size() + 1);
  std::vector<Sample> ways(chosen + 1, Sample(most + 1));
  ways[0][0] = 1;
  size_t reached = 0;
  for (const size_t rank : ranks) {
    reached += rank;
    for (size_t count = chosen; count > 0; --count) {
      const size_t highest = std::min(reached, 2 * ranks.size() * count);
      for (size_t total = rank; total <= highest; ++total)
        ways[count][total] += ways[count - 1][total - rank];
    }
  }
  const Sample& sums = ways[chosen];
  const auto at = sums.begin() + static_cast<std::ptrdiff_t>(sum);
  const double below = std::accumulate(sums.begin(), at + 1, 0.0);
  const double above = std::accumulate(at, sums.end(), 0.0);
  return std::min(below, above) / (below + above - *at);
}

double NormalTail(const std::vector<size_t>& ranks, size_t chosen, size_t sum) {
  const auto all = static_cast<double>(ranks.size());
  const auto some = static_cast<double>(chosen);
  double squares = 0;
  for (const size_t rank : ranks) squares += std::pow(static_cast<double>(rank) - (all + 1), 2);
  if (squares == 0) return 1;
  const double deviation = std::sqrt(some * (all - some) / (all * (all - 1)) * squares);
  const double distance = std::abs(static_cast<double>(sum) - some * (all + 1)) - 1;
  return std::erfc(distance / deviation / std::numbers::sqrt2) / 2;
}

}  // namespace

double MannWhitneyP(const Sample& a, const Sample& b) {
  constexpr size_t kMostForExact = 60;
  Sample all = a;
  all.insert(all.end(), b.begin(), b.end());
  const std::vector<size_t> ranks = DoubledRanks(all);
  const size_t sum = std::accumulate(ranks.begin(), ranks.begin() + std::ssize(a), size_t{0});
  return std::min(1.0,
                  2 * (all.size() <= kMostForExact ? ExactTail : NormalTail)(ranks, a.size(), sum));
}

double SmallestP(size_t a, size_t b) {
  double p = 2;
  for (size_t i = 1; i <= a; ++i) p *= static_cast<double>(i) / static_cast<double>(b + i);
  return std::min(1.0, p);
}

double ExceedanceP(const Sample& lower, const Sample& higher, double margin) {
  const double bar = std::ranges::max(lower) * margin;
  double p = 1;
  size_t left = higher.size();
  for (const double value : higher) {
    if (value <= bar) continue;
    p *= static_cast<double>(left) / static_cast<double>(left + lower.size());
    --left;
  }
  return p;
}

std::vector<double> Holm(const std::vector<double>& p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  size_t remaining = order.size();
  for (const size_t i : order) {
    highest = std::max(highest, p_values[i] * static_cast<double>(remaining--));
    adjusted[i] = std::min(1.0, highest);
  }
  return adjusted;
}

RatioEstimate EstimateRatio(const Sample& before, const Sample& after) {
  constexpr double kZ = 1.959964;
  Sample logs;
  for (const double old_value : before) {
    for (const double new_value : after) logs.push_back(std::log(new_value / old_value));
  }
  std::ranges::sort(logs);
  const auto pairs = static_cast<double>(logs.size());
  const double deviation =
      std::sqrt(pairs * static_cast<double>(before.size() + after.size() + 1) / 12);
  const auto outside = static_cast<size_t>(std::max(0.0, pairs / 2 - kZ * deviation - 0.5));
  return {std::exp(Median(logs)), std::exp(logs[outside]),
          std::exp(logs[logs.size() - 1 - outside])};
}

}  // namespace malibench

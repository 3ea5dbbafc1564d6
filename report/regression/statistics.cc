#include "report/regression/statistics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "base/lists.h"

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
double ExactTail(std::vector<size_t> ranks, size_t chosen, size_t sum) {
  std::ranges::sort(ranks);
  // ways[count][excess] counts the choices whose sum is so far above that of the lowest ranks.
  std::vector<Sample> ways(chosen + 1);
  ways[0] = {1};
  for (size_t i = 0; i < ranks.size(); ++i) {
    const size_t later = ranks.size() - 1 - i;
    for (size_t count = std::min(chosen, i + 1); count > 0 && count + later >= chosen; --count) {
      const Sample& fewer = ways[count - 1];
      const size_t shift = ranks[i] - ranks[count - 1];
      ways[count].resize(std::max(ways[count].size(), shift + fewer.size()));
      double* const into = ways[count].data() + shift;
      std::transform(fewer.begin(), fewer.end(), into, into, std::plus());
    }
  }
  const Sample& sums = ways[chosen];
  const size_t least = std::accumulate(ranks.data(), ranks.data() + chosen, size_t{0});
  const auto at = sums.begin() + static_cast<std::ptrdiff_t>(sum - least);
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

// The ratio at this place among all those of a new value to an old one, in ascending order. Both
// samples are sorted, so a walk along them counts the ratios up to a guess without listing them.
double RatioAt(const Sample& before, const Sample& after, size_t place) {
  double low = after.front() / before.back();
  double high = after.back() / before.front();
  while (low < high) {
    const double guess = std::clamp(std::sqrt(low * high), low, std::nextafter(high, low));
    double under = low;
    double over = high;
    size_t count = 0;
    size_t taken = 0;
    for (const double old_value : before) {
      while (taken < after.size() && after[taken] / old_value <= guess) ++taken;
      count += taken;
      if (taken > 0) under = std::max(under, after[taken - 1] / old_value);
      if (taken < after.size()) over = std::min(over, after[taken] / old_value);
    }
    if (count > place) {
      high = under;
    } else {
      low = over;
    }
  }
  return low;
}

}  // namespace

double MannWhitneyP(const Sample& a, const Sample& b) {
  constexpr size_t kMostForExact = 60;
  Sample all = a;
  Append(all, b);
  const std::vector<size_t> ranks = DoubledRanks(all);
  const size_t sum = std::accumulate(ranks.begin(), ranks.begin() + std::ssize(a), size_t{0});
  return std::min(1.0, 2 * (all.size() <= kMostForExact ? ExactTail(ranks, a.size(), sum)
                                                        : NormalTail(ranks, a.size(), sum)));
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
  Sample old_values = before;
  Sample new_values = after;
  std::ranges::sort(old_values);
  std::ranges::sort(new_values);
  const auto at = [&](size_t place) { return RatioAt(old_values, new_values, place); };
  const size_t count = before.size() * after.size();
  const auto pairs = static_cast<double>(count);
  const double deviation =
      std::sqrt(pairs * static_cast<double>(before.size() + after.size() + 1) / 12);
  const auto outside = static_cast<size_t>(std::max(0.0, pairs / 2 - kZ * deviation - 0.5));
  return {std::sqrt(at((count - 1) / 2) * at(count / 2)), at(outside), at(count - 1 - outside)};
}

}  // namespace malibench

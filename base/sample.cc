#include "base/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace malibench {

double Quantile(Sample values, double fraction) {
  std::ranges::sort(values);
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

double Median(const Sample& values) { return Quantile(values, 0.5); }

double Mean(const Sample& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double SquaresAboutMean(const Sample& values) {
  const double mean = Mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

double RelativeSpread(const Sample& values) {
  const double median = Median(values);
  return median > 0 ? (Quantile(values, 0.75) - Quantile(values, 0.25)) / median : 0;
}

}  // namespace malibench

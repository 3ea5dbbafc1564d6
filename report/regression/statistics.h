// Statistics that assume nothing about the shape of the noise. No sample may be empty.
#pragma once

#include <cstddef>
#include <vector>

#include "base/sample.h"

namespace malibench {

// Two-sided. Exact, ties included, for up to 60 values in all; a normal approximation beyond that.
double MannWhitneyP(const Sample& a, const Sample& b);
// The least that it can be for samples of these sizes.
double SmallestP(size_t a, size_t b);

// One-sided: the chance that so many of `higher` would pass the highest of `lower`, were both drawn
// alike. Only those that pass it by the factor `margin` count.
double ExceedanceP(const Sample& lower, const Sample& higher, double margin);

// Adjusts p-values for having made all of these tests.
std::vector<double> Holm(const std::vector<double>& p_values);

struct RatioEstimate {
  double ratio = 1;
  double low = 1;
  double high = 1;
};
// Hodges and Lehmann's estimate of after / before, and its 95% interval.
RatioEstimate EstimateRatio(const Sample& before, const Sample& after);

}  // namespace malibench

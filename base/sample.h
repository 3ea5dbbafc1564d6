// The middle and the spread of some numbers. No sample may be empty.
#pragma once

#include <vector>

namespace malibench {

using Sample = std::vector<double>;

// Interpolates between neighbours, as NumPy does by default.
double Quantile(Sample values, double fraction);
double Median(const Sample& values);
double Mean(const Sample& values);
double SquaresAboutMean(const Sample& values);
// The interquartile range over the median.
double RelativeSpread(const Sample& values);

}  // namespace malibench

// A Gaussian process that predicts the cost of a configuration from those that were measured.
// Two points are alike by exp(-d), where d adds up weighted differences in their features: whether
// a value is the same, how far along its axis it lies, and whether it is a power of two. The
// weights are learnt, so that a parameter which changes nothing is soon ignored.
#pragma once

#include <vector>

#include "base/cholesky.h"
#include "kernels/plan/solver.h"

namespace malibench {

class Surrogate {
 public:
  struct Prediction {
    double mean = 0;
    double deviation = 0;
  };

  explicit Surrogate(const std::vector<Axis>& axes);

  // Replaces what it knows, and first takes `steps` towards the weights that explain it best.
  void Fit(const std::vector<Places>& points, const std::vector<double>& costs, int steps);
  // Takes a point that is not measured yet to cost what is predicted, so that a batch spreads out.
  void Assume(const Places& point);
  Prediction Predict(const Places& point) const;

 private:
  struct Feature {
    size_t axis = 0;
    std::vector<float> by_place;  // A difference counts up to 1.
    double usual = 0;             // The weight, until there is evidence.
    double shift = 0;             // The logarithm of the weight over the usual one.
    float weight = 0;
    std::vector<float> known;  // Of each point.
  };

  std::vector<double> Likeness(const Places& point) const;
  void Add(const Places& point);
  void Factor(const std::vector<Places>& points, const std::vector<double>& costs);
  void LearnWeights(const std::vector<double>& costs);

  std::vector<Feature> features_;
  std::vector<std::vector<double>> likeness_;  // The lower triangle.
  Cholesky factor_;
  std::vector<double> whitened_;  // The costs, less their mean, through the factor.
  double mean_ = 0;
  double variance_ = 1;
};

// How far below `best` the cost is expected to lie, counting a higher one as no gain.
double ExpectedGain(const Surrogate::Prediction& belief, double best);

}  // namespace malibench

#include "bench/tune/surrogate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace malibench {

namespace {

constexpr double kWeightOfChange = 0.15;
constexpr double kWeightOfDistance = 0.35;
constexpr double kWeightOfPowerOfTwo = 0.3;
constexpr double kUsualAxes = 10;      // With more, each counts for less.
constexpr double kWeightSpread = 0.7;  // Of a weight's logarithm, before any evidence.
constexpr double kNoiseShare = 0.01;

bool IsPowerOfTwo(const Value& value) {
  const auto* number = std::get_if<int64_t>(&value);
  return number != nullptr && *number >= 0 && std::popcount(static_cast<uint64_t>(*number)) <= 1;
}

float Difference(float one, float other) { return std::min(1.0F, std::abs(one - other)); }

}  // namespace

Surrogate::Surrogate(const std::vector<Axis>& axes) {
  const auto varied =
      std::ranges::count_if(axes, [](auto& axis) { return axis.values.size() > 1; });
  const double share = kUsualAxes / std::max(kUsualAxes, static_cast<double>(varied));
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const std::vector<Value>& values = axes[axis].values;
    const auto add = [&](double usual, const auto& of_place) {
      Feature feature{.axis = axis, .usual = usual * share};
      for (size_t place = 0; place < values.size(); ++place)
        feature.by_place.push_back(static_cast<float>(of_place(place)));
      if (std::ranges::min(feature.by_place) != std::ranges::max(feature.by_place))
        features_.push_back(std::move(feature));
    };
    if (values.size() < 2) continue;
    const auto itself = [](size_t place) { return place; };
    if (values.size() == 2 || std::holds_alternative<std::string>(values[0])) {
      add(kWeightOfChange + kWeightOfDistance, itself);
      continue;
    }
    const auto last = static_cast<double>(values.size() - 1);
    add(kWeightOfChange, itself);
    add(kWeightOfDistance, [&](size_t place) { return static_cast<double>(place) / last; });
    add(kWeightOfPowerOfTwo, [&](size_t place) { return IsPowerOfTwo(values[place]); });
  }
}

std::vector<double> Surrogate::Likeness(const Places& point) const {
  std::vector<float> distances(factor_.size());
  for (const Feature& feature : features_) {
    const float own = feature.by_place[point[feature.axis]];
    const float weight = feature.weight;
    for (size_t i = 0; i < distances.size(); ++i)
      distances[i] += weight * Difference(own, feature.known[i]);
  }
  std::vector<double> likeness(distances.size());
  for (size_t i = 0; i < distances.size(); ++i) likeness[i] = std::exp(-distances[i]);
  return likeness;
}

void Surrogate::Add(const Places& point) {
  std::vector<double>& row = likeness_.emplace_back(Likeness(point));
  row.push_back(1 + kNoiseShare);
  factor_.Grow(row);
  for (Feature& feature : features_) feature.known.push_back(feature.by_place[point[feature.axis]]);
}

void Surrogate::Factor(const std::vector<Places>& points, const std::vector<double>& costs) {
  factor_ = {};
  likeness_.clear();
  for (Feature& feature : features_) {
    feature.known.clear();
    feature.weight = static_cast<float>(feature.usual * std::exp(feature.shift));
  }
  for (const Places& point : points) Add(point);
  // The likeliest mean, in which a cluster of like points counts as little more than one.
  std::vector<double> ones(costs.size(), 1);
  factor_.Forward(ones);
  whitened_ = costs;
  factor_.Forward(whitened_);
  mean_ = Dot(ones, whitened_) / Dot(ones, ones);
  for (size_t i = 0; i < costs.size(); ++i) whitened_[i] -= mean_ * ones[i];
  variance_ = std::max(1e-12, Dot(whitened_, whitened_) / static_cast<double>(costs.size()));
}

// One step up the slope of the weights' posterior probability.
void Surrogate::LearnWeights(const std::vector<double>& costs) {
  std::vector<double> residuals = costs;
  for (double& residual : residuals) residual -= mean_;
  const std::vector<double> pulls = factor_.Solve(residuals);
  std::vector<std::vector<double>> slopes = factor_.Inverse();  // By the distance of each pair.
  for (size_t i = 0; i < costs.size(); ++i) {
    for (size_t j = 0; j < i; ++j)
      slopes[i][j] = (slopes[i][j] - pulls[i] * pulls[j] / variance_) * likeness_[i][j];
  }
  const double rate = 1 / (2 + static_cast<double>(costs.size()) / 15);
  std::vector<double> differences(costs.size());
  for (Feature& feature : features_) {
    double slope = 0;
    for (size_t i = 0; i < costs.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        differences[j] = Difference(feature.known[i], feature.known[j]);
      slope += Dot(std::span(differences).first(i), slopes[i]);
    }
    slope = slope * feature.weight - feature.shift / (kWeightSpread * kWeightSpread);
    feature.shift += std::clamp(rate * slope, -0.5, 0.5);
  }
}

void Surrogate::Fit(const std::vector<Places>& points, const std::vector<double>& costs,
                    int steps) {
  Factor(points, costs);
  for (int step = 0; step < steps; ++step) {
    LearnWeights(costs);
    Factor(points, costs);
  }
}

void Surrogate::Assume(const Places& point) {
  Add(point);
  whitened_.push_back(0);
}

Surrogate::Prediction Surrogate::Predict(const Places& point) const {
  std::vector<double> likeness = Likeness(point);
  factor_.Forward(likeness);
  return {.mean = mean_ + Dot(likeness, whitened_),
          .deviation = std::sqrt(variance_ * std::max(1e-9, 1 - Dot(likeness, likeness)))};
}

double ExpectedGain(const Surrogate::Prediction& belief, double best) {
  const double z = (best - belief.mean) / belief.deviation;
  const double below = std::erfc(-z / std::numbers::sqrt2) / 2;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return belief.deviation * (z * below + density);
}

}  // namespace malibench

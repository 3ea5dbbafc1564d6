#include "base/cholesky.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace malibench {

namespace {

void AddMultiple(double factor, std::span<const double> of, std::span<double> to) {
  for (size_t i = 0; i < of.size(); ++i) to[i] += factor * of[i];
}

}  // namespace

double Dot(std::span<const double> first, std::span<const double> second) {
  // Separate sums, since a compiler may not reorder one.
  std::array<double, 8> sums{};
  size_t i = 0;
  for (; i + sums.size() <= first.size(); i += sums.size()) {
    for (size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += first[i + lane] * second[i + lane];
  }
  double rest = 0;
  for (; i < first.size(); ++i) rest += first[i] * second[i];
  return std::accumulate(sums.begin(), sums.end(), rest);
}

void Cholesky::Grow(std::vector<double> row) {
  constexpr double kLeastPivot = 1e-12;  // Rounding may take a tiny one below zero.
  const std::span<double> known(row.data(), size());
  Forward(known);
  row.back() = std::sqrt(std::max(kLeastPivot, row.back() - Dot(known, known)));
  rows_.push_back(std::move(row));
}

void Cholesky::Forward(std::span<double> values) const {
  for (size_t i = 0; i < size(); ++i)
    values[i] = (values[i] - Dot(values.first(i), rows_[i])) / rows_[i][i];
}

std::vector<double> Cholesky::Solve(std::vector<double> values) const {
  Forward(values);
  for (size_t i = size(); i-- > 0;) {
    values[i] /= rows_[i][i];
    AddMultiple(-values[i], std::span(rows_[i]).first(i), values);
  }
  return values;
}

std::vector<std::vector<double>> Cholesky::Inverse() const {
  std::vector<std::vector<double>> of_factor(size());
  std::vector<std::vector<double>> inverse(size());
  for (size_t i = 0; i < size(); ++i) {
    std::vector<double>& row = of_factor[i];
    row.resize(i + 1);
    row[i] = 1 / rows_[i][i];
    for (size_t j = 0; j < i; ++j) AddMultiple(-rows_[i][j] * row[i], of_factor[j], row);
    inverse[i].resize(i + 1);
    for (size_t j = 0; j <= i; ++j) AddMultiple(row[j], std::span(row).first(j + 1), inverse[j]);
  }
  return inverse;
}

}  // namespace malibench

// Solves equations in a symmetric, positive definite matrix A, as A = L L'.
#pragma once

#include <span>
#include <vector>

namespace malibench {

// Over the length of the first.
double Dot(std::span<const double> first, std::span<const double> second);

class Cholesky {
 public:
  size_t size() const { return rows_.size(); }
  // Adds A's next row, up to and including the diagonal.
  void Grow(std::vector<double> row);
  // Replaces b by the x of L x = b.
  void Forward(std::span<double> values) const;
  // The x of A x = b.
  std::vector<double> Solve(std::vector<double> values) const;
  // The rows of A's inverse, each up to and including the diagonal.
  std::vector<std::vector<double>> Inverse() const;

 private:
  std::vector<std::vector<double>> rows_;
};

}  // namespace malibench

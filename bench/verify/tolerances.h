// Fitting a user's tolerances to the expected values, and making sure that they still refuse
// something.
#pragma once

#include "kernels/plan/array.h"

namespace malibench {

// Of an output's expected values, without those that are padding or left alone.
struct Magnitudes {
  double root_mean_square = 0;
  double typical = 0;  // The geometric mean of those that are not 0, which no outlier moves.
  bool all_finite = true;
};

Magnitudes MagnitudesOf(const ArraySpec& output);

// The share of a real that the rounding of a long sum may take.
double RoundingShare(Element type);

// Sets the floor and the typical size in its check.
void FitTolerances(ArraySpec& output, const Magnitudes& magnitudes);

// For the second set of inputs, whose terms may cancel where those of the first did not. Rounding
// errors then follow the size of the terms, which the outputs of the first set show. It is there to
// find a missing branch, and the first set remains the fine check.
void FitSecondTolerances(ArraySpec& output, const Magnitudes& magnitudes, const ArraySpec& first);

// Throws std::runtime_error if zeros, a constant, the expected values moved by one place, or the
// starting values would pass, though they differ from those expected by more than rounding.
void RefuseWeakCheck(const ArraySpec& output);

}  // namespace malibench

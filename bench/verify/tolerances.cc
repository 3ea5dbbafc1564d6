#include "bench/verify/tolerances.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "base/format.h"
#include "base/parallel.h"
#include "base/units.h"

namespace malibench {
namespace {

constexpr uint64_t kValuesAtOnce = 16384;

// Up to `count` numbers, from `first` on.
std::vector<double> ValuesOf(const ArraySpec& array, const Contents& contents, uint64_t first,
                             uint64_t count) {
  std::vector<std::byte> bytes(static_cast<size_t>(std::min(count, array.count - first)) *
                               BytesOf(array.type));
  contents(static_cast<uint32_t>(first), bytes);
  return NumbersIn(array.type, bytes);
}

bool IsCompared(const ArraySpec& array, uint64_t i) {
  return !array.IsPadding(i) && !array.IsLeftAlone(static_cast<uint32_t>(i));
}

// By more than a long sum's rounding could explain.
bool DiffersPlainly(Element type, double a, double b) {
  if (!IsReal(type)) return std::abs(a - b) > (BytesOf(type) == 1 ? 1 : 0);
  return std::abs(a - b) > RoundingShare(type) * std::max(std::abs(a), std::abs(b));
}

// An output that a wrong kernel might give.
struct WrongOutput {
  const char* words;
  bool passes = true;
  bool is_plainly_wrong = false;

  void Add(const Within& within, Element type, double found, double expected) {
    passes = passes && within.Holds(found, expected);
    is_plainly_wrong = is_plainly_wrong || DiffersPlainly(type, found, expected);
  }
};

// The constants that every element so far would accept.
struct Constants {
  double least = -INFINITY;
  double most = INFINITY;
  double least_expected = INFINITY;
  double most_expected = -INFINITY;

  void Add(const Within& within, double expected) {
    if (!std::isfinite(expected)) {
      least = INFINITY;
      most = -INFINITY;
      return;
    }
    least = std::max(least, expected - within.Allowance(expected));
    most = std::min(most, expected + within.Allowance(expected));
    least_expected = std::min(least_expected, expected);
    most_expected = std::max(most_expected, expected);
  }

  bool AnyPasses(Element type) const { return (IsReal(type) ? least : std::ceil(least)) <= most; }
};

// The key that allows the most for a typical element.
std::string WidestKey(const Within& within) {
  const double allowance = within.Allowance(within.typical);
  if (allowance == within.absolute) return Format("absolute_tolerance = {:g}", within.absolute);
  return allowance == within.scale_tolerance * within.typical
             ? Format("scale_tolerance = {:g}", within.scale_tolerance)
             : Format("tolerance = {:g}", within.tolerance);
}

}  // namespace

double RoundingShare(Element type) {
  return type == Element::kHalf ? 1e-2 : type == Element::kFloat ? 3e-5 : 1e-10;
}

Magnitudes MagnitudesOf(const ArraySpec& output) {
  struct Sums {
    double squares = 0;
    double finite = 0;
    double logarithms = 0;
    double not_zero = 0;
    bool all_finite = true;
  };
  // In order, so that every run and device has the very same tolerances.
  std::vector<Sums> blocks(static_cast<size_t>(DivideUp(output.count, kValuesAtOnce)));
  ParallelFor(blocks.size(), [&](uint64_t block) {
    Sums sums;
    uint64_t i = block * kValuesAtOnce;
    const bool has_gaps = output.lanes == 3 || output.left_alone;
    uint32_t zeros = 0;
    uint32_t not_zero = 0;
    double product = 1;  // Of the values whose logarithm is still to be taken, which is slow.
    for (const double value : ValuesOf(output, output.expected, i, kValuesAtOnce)) {
      if (has_gaps && !IsCompared(output, i++)) continue;
      const double size = std::abs(value);
      if (size == 0 || !std::isfinite(size)) {
        zeros += size == 0 ? 1 : 0;
        sums.all_finite = sums.all_finite && size == 0;
        continue;
      }
      sums.squares += size * size;
      ++not_zero;
      const double next = product * size;
      if (next > 1e-200 && next < 1e200) {
        product = next;
      } else {
        sums.logarithms += std::log2(std::exchange(product, 1)) + std::log2(size);
      }
    }
    sums.not_zero = not_zero;
    sums.finite = not_zero + zeros;
    sums.logarithms += std::log2(product);
    blocks[static_cast<size_t>(block)] = sums;
  });
  Sums all;
  for (const Sums& sums : blocks) {
    all = {all.squares + sums.squares, all.finite + sums.finite, all.logarithms + sums.logarithms,
           all.not_zero + sums.not_zero, all.all_finite && sums.all_finite};
  }
  if (all.not_zero == 0) return {.all_finite = all.all_finite};
  return {std::sqrt(all.squares / all.finite), std::exp2(all.logarithms / all.not_zero),
          all.all_finite};
}

void FitTolerances(ArraySpec& output, const Magnitudes& magnitudes) {
  auto* within = std::get_if<Within>(&output.check);
  if (within == nullptr) return;
  within->floor = std::min(1.0, magnitudes.root_mean_square);
  within->typical = magnitudes.typical;
}

void FitSecondTolerances(ArraySpec& output, const Magnitudes& magnitudes, const ArraySpec& first) {
  const auto* strict = std::get_if<Within>(&first.check);
  if (strict == nullptr) return;
  // A tolerance that only just covers the first set's rounding must cover that of the second.
  constexpr double kMargin = 2;
  output.check = Within{kMargin * strict->tolerance, kMargin * strict->absolute,
                        kMargin * std::max(strict->tolerance, strict->scale_tolerance),
                        std::min(1.0, magnitudes.root_mean_square),
                        std::max(strict->typical, magnitudes.typical)};
}

void RefuseWeakCheck(const ArraySpec& output) {
  if (output.count == 0)
    throw std::runtime_error(
        Format("the 'length' of '{}' comes to 0, so it would pass with anything. Choose inputs "
               "that give it some elements",
               output.name));
  const auto* within = std::get_if<Within>(&output.check);
  if (within == nullptr) return;
  const uint64_t vector = output.stored_lanes();
  WrongOutput zeros{"only zeros"};
  WrongOutput moved{"the expected values moved by one place",
                    /*passes=*/output.match == Match::kInOrder};
  WrongOutput moved_back = moved;
  WrongOutput unchanged{"its starting values", /*passes=*/output.initial != nullptr};
  Constants constants;
  const auto any_passes = [&] {
    return zeros.passes || moved.passes || moved_back.passes || unchanged.passes ||
           constants.AnyPasses(output.type);
  };
  for (uint64_t first = 0; first < output.count && any_passes(); first += kValuesAtOnce) {
    const auto expected = ValuesOf(output, output.expected, first, kValuesAtOnce + vector);
    const auto initial =
        unchanged.passes ? ValuesOf(output, output.initial, first, kValuesAtOnce) : expected;
    for (size_t at = 0; at < std::min<size_t>(kValuesAtOnce, expected.size()); ++at) {
      if (!IsCompared(output, first + at)) continue;
      zeros.Add(*within, output.type, 0, expected[at]);
      zeros.is_plainly_wrong = zeros.is_plainly_wrong || expected[at] != 0;
      unchanged.Add(*within, output.type, initial[at], expected[at]);
      constants.Add(*within, expected[at]);
      const size_t next = at + static_cast<size_t>(vector);
      if (next >= expected.size() || !IsCompared(output, first + next)) continue;
      moved.Add(*within, output.type, expected[next], expected[at]);
      moved_back.Add(*within, output.type, expected[at], expected[next]);
    }
  }
  const WrongOutput constant{
      "one constant", constants.AnyPasses(output.type),
      constants.least_expected < constants.most_expected &&
          DiffersPlainly(output.type, constants.least_expected, constants.most_expected)};
  for (const WrongOutput& wrong : {zeros, constant, moved, moved_back, unchanged}) {
    if (!wrong.passes || !wrong.is_plainly_wrong) continue;
    throw std::runtime_error(
        Format("'{}' would pass with {}, since {} is too wide for values of about {:.2g}. Lower "
               "it, choose inputs that make the output vary more, or write a constant that is "
               "meant as 'expect'",
               output.name, wrong.words, WidestKey(*within), within->typical));
  }
}

}  // namespace malibench

#include "bench/verify/recorded_output.h"

#include <cmath>

#include "base/format.h"
#include "bench/verify/tolerances.h"

namespace malibench {
namespace {

constexpr uint64_t kNumbersAtOnce = 4096;

std::vector<std::byte> BytesFrom(const ArraySpec& array, const Contents& contents, uint64_t first,
                                 uint64_t count) {
  std::vector<std::byte> bytes(static_cast<size_t>(count) * BytesOf(array.type));
  contents(static_cast<uint32_t>(first), bytes);
  return bytes;
}

// The share of its words, other than zeros, that as floats have sizes within these bounds.
double ShareOfFloats(const ArraySpec& array, const Contents& contents, double least, double most) {
  const uint64_t words = array.bytes() / sizeof(float);
  const uint64_t elements = sizeof(float) / BytesOf(array.type);
  double all = 0;
  double within = 0;
  for (uint64_t word = 0; word < words; word += words / 1024 + 1) {
    const double size = std::abs(
        NumbersIn(Element::kFloat, BytesFrom(array, contents, word * elements, elements))[0]);
    all += size != 0 ? 1 : 0;
    within += size > least && size < most ? 1 : 0;
  }
  return all >= 8 ? within / all : 0;
}

// A pointer's type may mislead: OpenCV passes floats as bytes, and a float* may hold integers.
ArraySpec AsItSeems(ArraySpec array, const Contents& telling, bool uses_reals) {
  if (array.storage != Storage::kBuffer) return array;
  if (array.type == Element::kFloat && ShareOfFloats(array, telling, 0, 1e-38) > 0.5) {
    array.type = Element::kInt;
  } else if (BytesOf(array.type) == 1 && uses_reals && array.lanes != 3 && array.count % 4 == 0 &&
             ShareOfFloats(array, telling, 1e-9, 1e9) > 0.95) {
    array.type = Element::kFloat;
    array.count /= 4;
    array.name = Format("((float*){})", array.name);
    for (Contents* contents : {&array.initial, &array.expected}) {
      if (*contents)
        *contents = [bytes = *contents](uint32_t first, std::span<std::byte> out) {
          bytes(4 * first, out);
        };
    }
  }
  return array;
}

// An integer of 8 or 16 bits may be a real that was rounded, unless its values are mere labels.
Within RoundingOf(const ArraySpec& array, bool uses_reals) {
  const Magnitudes magnitudes = MagnitudesOf(array);
  if (!IsReal(array.type))
    return {.absolute =
                uses_reals && BytesOf(array.type) <= 2 && magnitudes.typical >= 16 ? 1.0 : 0};
  const double share = RoundingShare(array.type);
  return {share, 0, share, 0, magnitudes.typical};
}

// An update in place may pass on what the element started with, but a NaN gives no infinity.
bool IsMadeAnew(const ArraySpec& output, uint64_t i, double non_finite) {
  if (!output.initial) return true;
  const double start =
      NumberIn(output.type, BitsAt(output.initial, output.type, static_cast<uint32_t>(i)));
  return std::isfinite(start) || (std::isnan(start) && std::isinf(non_finite));
}

}  // namespace

RecordedDifference DifferenceFromRecording(const ArraySpec& output, Memory& memory,
                                           bool uses_reals) {
  const ArraySpec array = AsItSeems(output, output.expected, uses_reals);
  std::optional<Within> rounding;
  const uint32_t size = BytesOf(array.type);
  RecordedDifference result;
  uint64_t differing = 0;
  uint64_t non_finite = 0;
  double largest = 0;
  const auto compare = [&](uint64_t i, uint64_t found, uint64_t expected) {
    const double own = NumberIn(array.type, found);
    if (!std::isfinite(own) && IsMadeAnew(array, i, own) && non_finite++ == 0)
      result.non_finite = Format("{}[{}] is {}", array.name, i, own);
    if (found == expected || IsNear(array, found, expected)) return;
    ++differing;
    const double recorded = NumberIn(array.type, expected);
    if (!rounding) rounding = RoundingOf(array, uses_reals);
    // Two long integers may come to one double.
    result.is_fault = result.is_fault || (!IsReal(array.type) && own == recorded) ||
                      !rounding->Holds(own, recorded);
    if (differing > 1 && std::abs(own - recorded) <= largest) return;
    largest = std::abs(own - recorded);
    result.rounding = Format("{}[{}] is {}, and was {}", array.name, i, ElementText(array, found),
                             ElementText(array, expected));
  };
  memory.Read([&](uint64_t offset, std::span<std::byte> piece) {
    for (uint64_t done = 0; done < piece.size() / size; done += kNumbersAtOnce) {
      const uint64_t first = offset / size + done;
      const uint64_t count = std::min<uint64_t>(kNumbersAtOnce, piece.size() / size - done);
      const std::vector<std::byte> expected = BytesFrom(array, array.expected, first, count);
      const auto found = piece.subspan(static_cast<size_t>(done) * size, expected.size());
      if (std::memcmp(found.data(), expected.data(), found.size()) == 0 &&
          (!IsReal(array.type) || std::ranges::all_of(NumbersIn(array.type, found), [](double one) {
            return std::isfinite(one);
          })))
        continue;
      for (size_t i = 0; i < count; ++i) {
        if (!array.IsPadding(first + i))
          compare(first + i, BitsIn(found, array.type, i), BitsIn(expected, array.type, i));
      }
    }
  });
  // Rounding to an integer goes the other way only now and then.
  if (!IsReal(array.type) && differing > array.count / 3) result.is_fault = true;
  if (non_finite > 0)
    result.non_finite +=
        Format(" ({} of {} elements{})", non_finite, array.count,
               array.type == Element::kHalf ? "; a half overflows past 65504" : "");
  if (differing > 0)
    result.rounding += Format(" ({} of {} elements differ, none by more)", differing, array.count);
  return result;
}

bool HasNonFinite(const ArraySpec& input, bool uses_reals) {
  ArraySpec array = AsItSeems(input, input.initial, uses_reals);
  array.expected = array.initial;
  return IsReal(array.type) && !MagnitudesOf(array).all_finite;
}

}  // namespace malibench

#include "bench/verify/comparing.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <mutex>

#include "base/format.h"
#include "base/parallel.h"

namespace malibench {
namespace {

constexpr size_t kBlockBytes = 64 * kKiB;

struct Mismatches {
  uint64_t count = 0;
  uint32_t first = UINT32_MAX;
  uint64_t found = 0;
  uint64_t expected = 0;
  uint32_t last = 0;
  bool in_even_rows = false;
  bool in_odd_rows = false;
  // An error is infinite where no tolerance could allow it.
  double largest_error = 0;
  uint32_t largest_at = 0;
  double needed_tolerance = 0;

  void Add(const Mismatches& more) {
    if (more.first < first) {
      first = more.first;
      found = more.found;
      expected = more.expected;
    }
    if (more.count > 0 &&
        std::pair(-more.largest_error, more.largest_at) < std::pair(-largest_error, largest_at)) {
      largest_error = more.largest_error;
      largest_at = more.largest_at;
    }
    needed_tolerance = std::max(needed_tolerance, more.needed_tolerance);
    count += more.count;
    last = std::max(last, more.last);
    in_even_rows = in_even_rows || more.in_even_rows;
    in_odd_rows = in_odd_rows || more.in_odd_rows;
  }
};

std::string WhichRows(const ArraySpec& array, const Mismatches& wrong) {
  if (array.row_elements == 0) return "";
  const uint32_t top = wrong.first / array.row_elements;
  const uint32_t bottom = wrong.last / array.row_elements;
  const char* parity = !wrong.in_odd_rows ? "even " : !wrong.in_even_rows ? "odd " : "";
  return Format(
      "; seen as {} rows, within {}", array.count / array.row_elements,
      top == bottom ? Format("row {}", top) : Format("the {}rows {} to {}", parity, top, bottom));
}

// An unwritten element holds each poison in turn, so a tolerance that cannot reach both is safe.
bool IsAcceptable(const ArraySpec& array, const Mismatches& one, const Poisoning& poison) {
  if (array.IsPadding(one.first)) return true;
  if (array.IsLeftAlone(one.first)) return false;
  if (!poison.other) return Accepts(array.check, array.type, one.first, one.found, one.expected);
  return IsNear(array, one.found, one.expected) &&
         (array.initial || one.found != PoisonBits(array.type, poison.now) ||
          !IsNear(array, PoisonBits(array.type, *poison.other), one.expected));
}

void NoteError(const ArraySpec& array, Poison poison, Mismatches& one) {
  const double expected = NumberIn(array.type, one.expected);
  const double error = std::abs(NumberIn(array.type, one.found) - expected);
  const bool is_unwritten = !array.initial && one.found == PoisonBits(array.type, poison);
  const auto* within = std::get_if<Within>(&array.check);
  one.largest_at = one.first;
  one.largest_error =
      std::isnan(error) || is_unwritten || array.IsLeftAlone(one.first) ? INFINITY : error;
  const double base = std::max(within != nullptr ? within->floor : 0, std::abs(expected));
  one.needed_tolerance = base > 0 ? one.largest_error / base : INFINITY;
}

// Two figures, and never less than `value`.
std::string RoundedUp(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return Format("{:.2g}", (std::floor(value / unit * (1 + 1e-9)) + 1) * unit);
}

std::string LargestError(const ArraySpec& array, const Mismatches& wrong) {
  const double found = std::abs(NumberIn(array.type, wrong.found));
  if (IsReal(array.type) && !(found < (array.type == Element::kHalf ? 6e4 : 1e30)) &&
      std::isfinite(NumberIn(array.type, wrong.expected)))
    return ". One cause of such a value is a read beyond an array";
  if (!std::isnormal(wrong.largest_error)) return "";
  const auto* within = std::get_if<Within>(&array.check);
  // Where terms cancel, a share of each element would allow far more than is needed.
  const bool by_share = IsReal(array.type) && within != nullptr &&
                        wrong.needed_tolerance * within->typical < 10 * wrong.largest_error;
  return Format(
      ". The largest error is {:.3g}, at {}[{}]; {} would allow it{}", wrong.largest_error,
      array.name, wrong.largest_at,
      by_share
          ? "tolerance = " + RoundedUp(wrong.needed_tolerance)
          : "absolute_tolerance = " + (IsReal(array.type) ? RoundedUp(wrong.largest_error)
                                                          : Format("{:.0f}", wrong.largest_error)),
      by_share && wrong.needed_tolerance > 0.1 ? ", but rounding is seldom so large" : "");
}

// Rounding makes most floats of a right output differ in their last bits, so that must be quick.
bool AreFloatsNear(const ArraySpec& array, std::span<const std::byte> found,
                   const std::byte* expected, Poison poison) {
  const auto* check = std::get_if<Within>(&array.check);
  if (check == nullptr || array.type != Element::kFloat || array.left_alone) return false;
  const Within within = *check;
  const auto unwritten =
      std::bit_cast<float>(static_cast<uint32_t>(PoisonBits(array.type, poison)));
  const auto built_in_poison = std::bit_cast<float>(kPoison<uint32_t>);
  // A shade less than the check allows, and false for all that is not finite. It vectorises.
  const auto shaded = [](double value) {
    return static_cast<float>(std::min(value * 0.999, 1e30));
  };
  const float least = shaded(within.Allowance(0));
  const float share = shaded(within.tolerance);
  uint32_t doubts = 0;
  for (size_t at = 0; at < found.size(); at += sizeof(float)) {
    float own = 0;
    float wanted = 0;
    std::memcpy(&own, &found[at], sizeof(own));
    std::memcpy(&wanted, expected + at, sizeof(wanted));
    const float error = std::abs(own - wanted);
    const bool is_near = (error <= std::max(least, share * std::abs(wanted))) & (error < 1e30F);
    doubts |= static_cast<uint32_t>(!is_near | (own == unwritten) | (wanted == built_in_poison));
  }
  return doubts == 0;
}

// ARM's memcmp tests as it goes, and in 32 bits it takes a word at a time.
bool AreEqual(std::span<const std::byte> found, const std::byte* expected) {
#ifdef __ARM_NEON
  using Bytes = uint32_t __attribute__((vector_size(64)));
  Bytes differences{};
#pragma GCC unroll 4
  for (; found.size() >= sizeof(Bytes); found = found.subspan(sizeof(Bytes))) {
    Bytes own;
    Bytes wanted;
    std::memcpy(&own, found.data(), sizeof(own));
    std::memcpy(&wanted, expected, sizeof(wanted));
    differences |= own ^ wanted;
    expected += sizeof(Bytes);
  }
  if (const Bytes none{}; std::memcmp(&differences, &none, sizeof(none)) != 0) return false;
#endif
  return std::memcmp(found.data(), expected, found.size()) == 0;
}

Mismatches CompareBlock(const ArraySpec& array, uint32_t first, std::span<const std::byte> found,
                        const Poisoning& poison) {
  const uint32_t size = BytesOf(array.type);
  alignas(64) std::array<std::byte, kBlockBytes> expected;  // NOLINT(*-member-init): filled next.
  array.expected(first, std::span(expected).first(found.size()));
  const uint64_t unwritten = PoisonBits(array.type, poison.now);
  for (uint32_t at = 0; array.left_alone && !array.initial && at < found.size(); at += size) {
    if (array.left_alone(first + at / size)) std::memcpy(&expected[at], &unwritten, size);
  }
  Mismatches mismatches;
  if (AreEqual(found, expected.data()) || AreFloatsNear(array, found, expected.data(), poison.now))
    return mismatches;
  for (uint32_t at = 0; at < found.size(); at += size) {
    Mismatches one{1, first + at / size};
    std::memcpy(&one.found, &found[at], size);
    std::memcpy(&one.expected, &expected[at], size);
    if (one.found == one.expected || IsAcceptable(array, one, poison)) continue;
    one.last = one.first;
    one.in_odd_rows = array.row_elements > 0 && one.first / array.row_elements % 2 == 1;
    one.in_even_rows = !one.in_odd_rows;
    NoteError(array, poison.now, one);
    mismatches.Add(one);
  }
  return mismatches;
}

Mismatches Compare(const ArraySpec& array, Memory& memory, const Poisoning& poison,
                   bool stops_early = false) {
  std::mutex mutex;
  std::atomic<bool> stopped = false;
  Mismatches wrong;
  memory.Read(InBlocks(array, [&](uint32_t first, std::span<std::byte> found) {
    if (stopped) return;
    const Mismatches more = CompareBlock(array, first, found, poison);
    if (stops_early && more.count > 0) stopped = true;
    const std::scoped_lock lock(mutex);
    wrong.Add(more);
  }));
  return wrong;
}

}  // namespace

Memory::Visitor InBlocks(const ArraySpec& array, const Contents& body) {
  return [element_bytes = BytesOf(array.type), body](uint64_t offset, std::span<std::byte> piece) {
    ParallelFor(DivideUp(piece.size(), kBlockBytes), [&](uint64_t block) {
      const auto start = static_cast<size_t>(block * kBlockBytes);
      body(static_cast<uint32_t>((offset + start) / element_bytes),
           piece.subspan(start, std::min(kBlockBytes, piece.size() - start)));
    });
  };
}

bool IsNear(const ArraySpec& array, uint64_t found, uint64_t expected) {
  const auto* within = std::get_if<Within>(&array.check);
  return found == expected || (within != nullptr && within->Holds(NumberIn(array.type, found),
                                                                  NumberIn(array.type, expected)));
}

std::string ElementText(const ArraySpec& array, uint64_t bits) {
  if (array.holds_bits) return Format("{:#x}", bits);
  if (array.type == Element::kUlong) return std::to_string(bits);
  if (array.type == Element::kLong) return std::to_string(static_cast<int64_t>(bits));
  const double number = NumberIn(array.type, bits);
  return array.type == Element::kFloat ? Format("{}", static_cast<float>(number))
                                       : Format("{}", number);
}

bool IsWrong(const ArraySpec& output, Memory& memory, const Poisoning& poison) {
  return Compare(output, memory, poison, /*stops_early=*/true).count > 0;
}

std::string WhyWrong(const ArraySpec& output, Memory& memory, const Poisoning& poison) {
  const Mismatches wrong = Compare(output, memory, poison);
  if (wrong.count == 0) return WhyStrayed(output, memory);
  const uint64_t unwritten = PoisonBits(output.type, poison.now);
  const bool untouched =
      output.IsLeftAlone(wrong.first) || (!poison.other && wrong.expected == unwritten);
  const std::string found = wrong.found != unwritten  ? "is " + ElementText(output, wrong.found)
                            : poison.may_be_passed_on ? "was never written, or only with poison"
                                                      : "was never written";
  const bool has_advice = output.tolerance_is_declared && wrong.found != unwritten;
  return Format(
      "{}[{}] {}, but should be {} ({} of {} elements wrong{}){}", output.name, wrong.first, found,
      untouched ? "left untouched" : ElementText(output, wrong.expected), wrong.count, output.count,
      WhichRows(output, wrong), has_advice ? LargestError(output, wrong) : "");
}

std::string WhyChanged(const ArraySpec& input, Memory& memory) {
  ArraySpec unchanged = input;
  unchanged.expected = input.initial;
  const Mismatches wrong = Compare(unchanged, memory, {});
  if (wrong.count == 0) return WhyStrayed(input, memory);
  return Format(
      "the input {}[{}] was changed from {} to {} ({} of {} elements changed). If the kernel "
      "should write it, give it output = true",
      input.name, wrong.first, ElementText(input, wrong.expected), ElementText(input, wrong.found),
      wrong.count, input.count);
}

std::string WhyStrayed(const ArraySpec& array, Memory& memory) {
  const auto byte = memory.DamagedGuard();
  if (!byte) return "";
  const int64_t size = BytesOf(array.type);
  return Format("{}[{}] was written, outside its {} elements", array.name,
                (*byte < 0 ? *byte - size + 1 : *byte) / size, memory.bytes() / size);
}

}  // namespace malibench

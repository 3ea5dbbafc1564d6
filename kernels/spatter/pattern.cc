#include "kernels/spatter/pattern.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"

namespace malibench {
namespace {

using Fields = std::vector<std::string>;

uint64_t Bounded(uint64_t number) {
  if (number > kMaxPatternNumber) throw InputError("a number passes the limit of 2^48");
  return number;
}

uint64_t Product(uint64_t a, uint64_t b) {
  return Bounded(b != 0 && a > kMaxPatternNumber / b ? UINT64_MAX : a * b);
}

uint64_t AnyNumber(std::string_view text) {
  const auto number = ParseCount(text);
  if (!number) throw InputError(Format("'{}' is not a whole number in range", Excerpt(text)));
  return *number;
}

uint64_t Number(std::string_view text) { return Bounded(AnyNumber(text)); }

uint64_t Length(uint64_t length) {
  if (length == 0 || length > kMaxPatternLength) {
    throw InputError(Format("its length must be from 1 to {}", kMaxPatternLength));
  }
  return length;
}

std::vector<uint64_t> Numbers(std::string_view text, uint64_t (*read)(std::string_view) = Number) {
  Length(static_cast<uint64_t>(std::ranges::count(text, ',')) + 1);
  return Mapped(Split(text, ','), [&](const std::string& part) { return read(part); });
}

SpatterPattern Uniform(const Fields& fields, uint64_t wanted) {
  if (fields.size() != 3 && fields.size() != 4) {
    throw InputError("write UNIFORM:LENGTH:STRIDE, and perhaps :DELTA or :NR");
  }
  const uint64_t length = Length(Number(fields[1]));
  const uint64_t stride = Number(fields[2]);
  const uint64_t extent = Product(length, stride);
  SpatterPattern pattern{.length = length, .generator = Format("UNIFORM:{}:{}", length, stride)};
  for (uint64_t i = 0; i < std::min(length, wanted); ++i) pattern.indices.push_back(i * stride);
  if (fields.size() == 4) {
    pattern.delta = Lower(Trim(fields[3])) == "nr" ? extent : Number(fields[3]);
  }
  return pattern;
}

SpatterPattern MostlyStrideOne(const Fields& fields, uint64_t wanted) {
  if (fields.size() != 4) throw InputError("write MS1:LENGTH:LOCATIONS:GAPS");
  const uint64_t length = Length(Number(fields[1]));
  const std::vector<uint64_t> locations = Numbers(fields[2]);
  const std::vector<uint64_t> gaps = Numbers(fields[3]);
  if (gaps.size() != 1 && gaps.size() != locations.size()) {
    throw InputError("give one gap, or one for each location");
  }
  std::vector<uint64_t> steps(static_cast<size_t>(std::min(length, wanted)), 1);
  for (size_t i = 0; i < locations.size(); ++i) {
    if (locations[i] >= length || (i > 0 && locations[i] <= locations[i - 1])) {
      throw InputError("locations must ascend, and be less than the length");
    }
    if (locations[i] < steps.size())
      steps[static_cast<size_t>(locations[i])] = gaps[gaps.size() == 1 ? 0 : i];
  }
  if (steps[0] == 0) throw InputError("a gap of 0 at location 0 makes the index -1");
  SpatterPattern pattern{
      .length = length,
      .generator = Format("MS1:{}:{}:{}", length, fmt::join(locations, ","), fmt::join(gaps, ","))};
  uint64_t end = 0;
  for (const uint64_t step : steps) {
    end = Bounded(end + step);
    pattern.indices.push_back(end - 1);
  }
  return pattern;
}

SpatterPattern Laplacian(const Fields& fields, uint64_t wanted) {
  if (fields.size() != 4) throw InputError("write LAPLACIAN:DIMENSIONS:ORDER:SIZE");
  const uint64_t dimensions = Number(fields[1]);
  const uint64_t order = Number(fields[2]);
  const uint64_t size = Number(fields[3]);
  if (dimensions == 0 || order == 0 || size == 0) throw InputError("its numbers must be above 0");
  const uint64_t length = Length(2 * Product(dimensions, order) + 1);
  // The lowest indices come from the longest arms. With a size of 1 all dimensions have the same.
  const uint64_t used = size == 1 ? std::min(dimensions, wanted) : dimensions;
  const uint64_t longest = std::min(order, size == 1 ? wanted / used + 1 : wanted);
  std::vector<uint64_t> arms;
  uint64_t stride = 1;
  for (uint64_t dimension = 0; dimension < used; ++dimension) {
    if (dimension > 0) stride = Product(stride, size);
    for (uint64_t k = order - longest + 1; k <= order; ++k) arms.push_back(Product(k, stride));
  }
  const uint64_t centre = std::ranges::max(arms);
  SpatterPattern pattern{
      {centre}, 1, length, Format("LAPLACIAN:{}:{}:{}", dimensions, order, size)};
  for (const uint64_t arm : arms) {
    pattern.indices.push_back(centre - arm);
    pattern.indices.push_back(Bounded(centre + arm));
  }
  const auto end = pattern.indices.begin() + static_cast<std::ptrdiff_t>(std::min(length, wanted));
  pattern.discarded = static_cast<uint64_t>(pattern.indices.end() - end);
  std::ranges::nth_element(pattern.indices, end);
  pattern.indices.erase(end, pattern.indices.end());
  std::ranges::sort(pattern.indices);
  return pattern;
}

// A trace's indices may take all 64 bits, since the boundary folds them.
SpatterPattern Listed(std::string_view text, uint64_t wanted) {
  SpatterPattern pattern{Numbers(text, AnyNumber)};
  pattern.length = pattern.indices.size();
  pattern.indices.resize(static_cast<size_t>(std::min(pattern.length, wanted)));
  return pattern;
}

}  // namespace

SpatterPattern ParsePattern(std::string_view text, uint64_t wanted) {
  try {
    constexpr int kMostColons = 3;
    if (std::ranges::count(text, ':') > kMostColons) throw InputError("it has too many fields");
    const Fields fields = Split(text, ':');
    const std::string kind = Lower(Trim(fields[0]));
    if (kind == "uniform") return Uniform(fields, wanted);
    if (kind == "ms1") return MostlyStrideOne(fields, wanted);
    if (kind == "laplacian") return Laplacian(fields, wanted);
    if (fields.size() == 1) return Listed(text, wanted);
    throw InputError("it must start with UNIFORM, MS1 or LAPLACIAN, or be a list like 3,0,7");
  } catch (const InputError& error) {
    throw InputError(Format("bad pattern '{}': {}.", Excerpt(text), error.what()));
  }
}

}  // namespace malibench

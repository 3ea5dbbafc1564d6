#include "kernels/spatter/pattern.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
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

uint64_t Number(std::string_view text) {
  const auto number = ParseCount(text);
  if (!number) throw InputError(Format("'{}' is not a whole number in range", Excerpt(text)));
  return Bounded(*number);
}

uint64_t Length(uint64_t length) {
  if (length == 0 || length > kMaxPatternLength) {
    throw InputError(Format("its length must be from 1 to {}", kMaxPatternLength));
  }
  return length;
}

std::vector<uint64_t> Numbers(std::string_view text) {
  Length(static_cast<uint64_t>(std::ranges::count(text, ',')) + 1);
  std::vector<uint64_t> numbers;
  for (const std::string& part : Split(text, ',')) numbers.push_back(Number(part));
  return numbers;
}

SpatterPattern Uniform(const Fields& fields) {
  if (fields.size() != 3 && fields.size() != 4) {
    throw InputError("write UNIFORM:LENGTH:STRIDE, and perhaps :DELTA or :NR");
  }
  const uint64_t length = Length(Number(fields[1]));
  const uint64_t stride = Number(fields[2]);
  const uint64_t extent = Product(length, stride);
  SpatterPattern pattern{.generator = Format("UNIFORM:{}:{}", length, stride)};
  for (uint64_t i = 0; i < length; ++i) pattern.indices.push_back(i * stride);
  if (fields.size() == 4) {
    pattern.delta = Lower(Trim(fields[3])) == "nr" ? extent : Number(fields[3]);
  }
  return pattern;
}

SpatterPattern MostlyStrideOne(const Fields& fields) {
  if (fields.size() != 4) throw InputError("write MS1:LENGTH:LOCATIONS:GAPS");
  const uint64_t length = Length(Number(fields[1]));
  const std::vector<uint64_t> locations = Numbers(fields[2]);
  const std::vector<uint64_t> gaps = Numbers(fields[3]);
  if (gaps.size() != 1 && gaps.size() != locations.size()) {
    throw InputError("give one gap, or one for each location");
  }
  std::vector<uint64_t> steps(static_cast<size_t>(length), 1);
  for (size_t i = 0; i < locations.size(); ++i) {
    if (locations[i] >= length || (i > 0 && locations[i] <= locations[i - 1])) {
      throw InputError("locations must ascend, and be less than the length");
    }
    steps[static_cast<size_t>(locations[i])] = gaps[gaps.size() == 1 ? 0 : i];
  }
  if (steps[0] == 0) throw InputError("a gap of 0 at location 0 makes the index -1");
  SpatterPattern pattern{
      .generator = Format("MS1:{}:{}:{}", length, fmt::join(locations, ","), fmt::join(gaps, ","))};
  uint64_t end = 0;
  for (const uint64_t step : steps) {
    end = Bounded(end + step);
    pattern.indices.push_back(end - 1);
  }
  return pattern;
}

SpatterPattern Laplacian(const Fields& fields) {
  if (fields.size() != 4) throw InputError("write LAPLACIAN:DIMENSIONS:ORDER:SIZE");
  const uint64_t dimensions = Number(fields[1]);
  const uint64_t order = Number(fields[2]);
  const uint64_t size = Number(fields[3]);
  if (dimensions == 0 || order == 0 || size == 0) throw InputError("its numbers must be above 0");
  Length(2 * Product(dimensions, order) + 1);
  std::vector<uint64_t> arms;
  uint64_t stride = 1;
  for (uint64_t dimension = 0; dimension < dimensions; ++dimension) {
    if (dimension > 0) stride = Product(stride, size);
    for (uint64_t k = 1; k <= order; ++k) arms.push_back(Product(k, stride));
  }
  const uint64_t centre = std::ranges::max(arms);
  SpatterPattern pattern{{centre}, 1, Format("LAPLACIAN:{}:{}:{}", dimensions, order, size)};
  for (const uint64_t arm : arms) {
    pattern.indices.push_back(centre - arm);
    pattern.indices.push_back(Bounded(centre + arm));
  }
  std::ranges::sort(pattern.indices);
  return pattern;
}

}  // namespace

SpatterPattern ParsePattern(std::string_view text) {
  try {
    constexpr int kMostColons = 3;
    if (std::ranges::count(text, ':') > kMostColons) throw InputError("it has too many fields");
    const Fields fields = Split(text, ':');
    const std::string kind = Lower(Trim(fields[0]));
    if (kind == "uniform") return Uniform(fields);
    if (kind == "ms1") return MostlyStrideOne(fields);
    if (kind == "laplacian") return Laplacian(fields);
    if (fields.size() == 1) return {Numbers(text)};
    throw InputError("it must start with UNIFORM, MS1 or LAPLACIAN, or be a list like 3,0,7");
  } catch (const InputError& error) {
    throw InputError(Format("bad pattern '{}': {}.", Excerpt(text), error.what()));
  }
}

}  // namespace malibench

// An array says what it holds before a plan runs and what it must hold afterwards. The harness
// allocates it, fills or poisons it, and checks it; a workload never touches memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "kernels/plan/check.h"
#include "kernels/plan/data.h"
#include "model/case/configuration.h"
#include "model/case/storage.h"

namespace malibench {

// Kernels index with 32 bits, which is faster on every GPU.
inline constexpr uint64_t kMaxElements = uint64_t{1} << 31;

// What a reference kernel left in an output.
struct Learnt {
  std::vector<std::byte> bytes;
  std::vector<bool> left_alone;  // Empty if it wrote every element.
};

// In what sense an output must match what is expected.
enum class Match : uint8_t { kInOrder, kUnordered, kSum };

struct ArraySpec {
  std::string name;
  uint64_t count = 0;
  Element type = Element::kUint;
  Contents initial;   // Poison, if empty.
  Contents expected;  // Empty for an input.
  Check check;
  Storage storage = Storage::kBuffer;
  uint32_t image_width = 0;
  Pixel pixel;
  std::string key;  // Inputs with one key and size hold the same, so cases can share them.
  bool scratch = false;
  bool holds_bits = false;  // Its values mean nothing as numbers, so messages show them in hex.
  std::string origin;       // The file and line that declare it, for messages.
  std::function<bool(uint32_t i)> left_alone;  // It must keep what it held.
  std::shared_ptr<Learnt> learnt;              // To be filled before `expected` is called.
  bool tolerance_is_declared =
      false;                      // In a file, so that a message can say what would allow an error.
  bool allow_non_finite = false;  // In what is learnt.
  uint32_t row_elements = 0;      // To say in which rows it is wrong, if it has any.
  uint32_t lanes = 1;             // Of the vectors that it holds.
  // The same memory under the second set of inputs. Null if it holds the same there.
  std::shared_ptr<ArraySpec> second;
  std::shared_ptr<ArraySpec> second_unsigned;  // The same, within the ranges of the first set.
  uint32_t image_height = 0;                   // Only of a 3-D image.
  bool under_image = false;                    // A buffer with an image over its start.

  Match match = Match::kInOrder;
  std::function<uint64_t()> length;    // The elements that count, if not all. After learning.
  Contents total;                      // For kSum, in place of `expected`: one of TotalType().
  std::shared_ptr<ArraySpec> summary;  // The sorted elements or the sum, once they are known.

  // What `expected` is rounded from. Errors are measured against that.
  std::shared_ptr<ArraySpec> wider;
  // It is in use under the configurations that include one of these, or under all if there is none.
  std::vector<Configuration> variants;
  // For scratch whose size is tuned. `count` is then that of the configuration in use.
  std::function<uint64_t(const Configuration&)> count_at;

  uint64_t read_padding = 0;  // So many elements beyond its end may be read, if they are not used.

  bool IsOutput() const { return expected || total; }
  bool IsUsedAt(const Configuration& config) const {
    return variants.empty() || std::ranges::any_of(variants, [&](const Configuration& variant) {
             return config.Includes(variant);
           });
  }
  Element TotalType() const { return IsReal(type) ? Element::kDouble : Element::kLong; }
  uint32_t stored_lanes() const { return lanes == 3 ? 4 : lanes; }
  uint64_t bytes() const { return count * BytesOf(type); }
  uint64_t BytesAt(const Configuration& config) const {
    return (count_at ? count_at(config) : count) * BytesOf(type);
  }
  // A vector of three takes the room of four, and a store may leave anything in the fourth.
  bool IsPadding(uint64_t i) const { return lanes == 3 && i % 4 == 3; }
  bool IsLeftAlone(uint32_t i) const { return left_alone && left_alone(i); }
};

// Steps that hold the same pointer use the same memory.
using Array = std::shared_ptr<ArraySpec>;

// Element i is value(i), and its type is whatever that returns.
template <typename Function>
Array In(std::string name, uint64_t count, const Function& value) {
  Array array = std::make_shared<ArraySpec>(
      ArraySpec{std::move(name), count, ElementOf<decltype(value(0))>(), Tabulate(value)});
  array->holds_bits = !IsReal(array->type);
  if constexpr (requires { value.Key(); }) array->key = value.Key();
  return array;
}

// Starts as poison, and must end as expected(i).
template <typename Function>
Array Out(std::string name, uint64_t count, const Function& expected) {
  Array array = In(std::move(name), count, expected);
  std::swap(array->initial, array->expected);
  return array;
}

// Starts as initial(i), and must end as expected(i) after one pass through the plan.
template <typename Initial, typename Expected>
Array InOut(std::string name, uint64_t count, const Initial& initial, const Expected& expected) {
  static_assert(sizeof(initial(0)) == sizeof(expected(0)));
  Array array = In(std::move(name), count, initial);
  array->expected = Tabulate(expected);
  return array;
}

// What one step leaves for the next, in an order that may vary. It is poisoned and guarded, and the
// outputs that are made from it are its check.
template <typename T>
Array Scratch(const std::string& name, uint64_t count) {
  Array array = std::make_shared<ArraySpec>(ArraySpec{name, count, ElementOf<T>()});
  array->scratch = true;
  return array;
}

// It must end as the plan's reference leaves it.
inline void LearnFromReference(ArraySpec& array) {
  array.learnt = std::make_shared<Learnt>();
  array.expected = [learnt = array.learnt, size = BytesOf(array.type)](uint32_t first,
                                                                       std::span<std::byte> bytes) {
    std::memcpy(bytes.data(), &learnt->bytes[size_t{first} * size], bytes.size());
  };
}

inline Array StoredIn(Storage storage, Array array) {
  array->storage = storage;
  return array;
}

}  // namespace malibench

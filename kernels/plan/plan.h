// A plan is what one pass of a case does: steps over arrays. It is a description and no more, cheap
// to make at any size; bench/ carries it out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/plan/array.h"
#include "kernels/plan/range.h"

namespace malibench {

struct ArrayUse {
  enum Access : uint8_t {
    kRead,    // Each work-item reads only elements that no other one writes.
    kGather,  // Work-items read each other's elements.
    kWrite,
  };
  Array array;
  Access access;
};
inline ArrayUse Read(Array array) { return {std::move(array), ArrayUse::kRead}; }
inline ArrayUse Gathered(Array array) { return {std::move(array), ArrayUse::kGather}; }
inline ArrayUse Write(Array array) { return {std::move(array), ArrayUse::kWrite}; }

// Scalars are `uint` only: `long` and `size_t` differ between a 32-bit host and its GPU.
using Argument = std::variant<ArrayUse, uint32_t>;

struct Kernel {
  std::string file;  // In kernels/.
  std::string name;
  RangeOf range;
  std::vector<Argument> arguments;
  std::string options;  // Beyond the shape's.

  std::string Source() const;
  std::string BuildOptions(const Shape& shape) const;
};

// The driver moves all of `from` to the start of `to`: a copy, a write or a read, as their storage
// implies.
struct DriverCopy {
  Array from;
  Array to;
};

// clEnqueueCopyBufferRect between two arrays laid out as `grid`.
struct DriverCopyRect {
  Array from;
  Array to;
  Grid grid;
  Rectangle area;
};

// The host maps all of `to`, stores `from` at its start, and unmaps it.
struct MappedWrite {
  Array from;
  Array to;
};

using Step = std::variant<Kernel, DriverCopy, DriverCopyRect, MappedWrite>;

// The interval that a plan reports.
enum class Interval : uint8_t {
  kStartToEnd,  // Summed over the steps.
  kQueuedToSubmit,
  kSubmitToStart,
  kQueuedToStart,
  kHost,  // From the first enqueue until the last step is known to be done.
};

struct Plan {
  std::vector<Step> steps;
  // What the programmer wanted moved, read plus written. Absent where a rate has no meaning.
  std::optional<uint64_t> useful_bytes;
  std::optional<uint64_t> index_bytes;
  bool rereads = false;  // Some useful bytes are read twice, so the rate may pass the memory's.
  // Repetitions of the operation in one pass. Times and bytes are reported for one.
  uint32_t operations = 1;
  Interval interval = Interval::kStartToEnd;
  std::vector<Step> preparation;  // Runs first, and is timed apart.
  std::vector<Step> proof;        // Runs last, untimed.
  std::string expected_text;      // What one pass must print.
  std::vector<std::string> notes;

  std::vector<Step> AllSteps() const;
  std::vector<Array> Arrays() const;

  // Throws std::invalid_argument for a plan whose result could not be checked or would be a race.
  void Validate() const;
};

std::vector<Kernel> KernelsIn(const std::vector<Step>& steps);
std::vector<Array> ArraysWrittenBy(const std::vector<Step>& steps);

}  // namespace malibench

// A plan is what one pass of a case does: steps over arrays. It is a description and no more, cheap
// to make at any size; bench/ carries it out.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/plan/array.h"
#include "kernels/plan/range.h"
#include "kernels/plan/space.h"
#include "model/case/check_kind.h"
#include "model/case/user_kernel.h"
#include "model/device/device_info.h"

namespace malibench {

struct ArrayUse {
  enum Access : uint8_t {
    kRead,      // Each work-item reads only elements that no other one writes.
    kAnywhere,  // Work-items read each other's elements.
    kWrite,
  };
  Array array;
  Access access;
  std::optional<View> view;

  bool IsImage() const { return array->storage == Storage::kImage || (view && view->pixel); }
};
inline ArrayUse Read(Array array) { return {std::move(array), ArrayUse::kRead}; }
inline ArrayUse ReadAnywhere(Array array) { return {std::move(array), ArrayUse::kAnywhere}; }
inline ArrayUse Write(Array array) { return {std::move(array), ArrayUse::kWrite}; }

// A scalar or a vector, passed by value. Its type is exact: there is no `long` or `size_t` of the
// host's, which differ between a 32-bit board and its GPU.
struct Scalar {
  template <typename T>
    requires std::is_arithmetic_v<T>
  Scalar(T number)  // NOLINT(google-explicit-constructor): plans list plain numbers.
      : type(ElementOf<T>()), bytes([number](const Configuration&) {
          return std::string(reinterpret_cast<const char*>(&number), sizeof(number));
        }) {}
  Scalar(Element element, std::function<std::string(const Configuration&)> value)
      : type(element), bytes(std::move(value)) {}

  Element type;
  std::function<std::string(const Configuration&)> bytes;
  bool is_struct = false;
};

struct LocalMemory {
  std::function<uint64_t(const Configuration&)> bytes;
};

struct NullPointer {};

using Argument = std::variant<ArrayUse, Scalar, LocalMemory, ImageSampler, NullPointer>;

struct Program {
  std::string file;  // To show to the user.
  std::shared_ptr<const std::string> source;
  std::function<std::string(const Configuration&)> options;
  std::string folder;  // Shown before `file` where the user must find it.
  bool needs_double = false;
  bool needs_int64 = false;
  bool needs_are_known = true;  // Otherwise only a failed build can show all of them.

  // Why a device cannot build it, if it cannot.
  std::optional<std::string> LackOf(const DeviceInfo& device) const;
  std::optional<std::string> LackShownBy(const std::string& build_log,
                                         const DeviceInfo& device) const;
  void AddOption(const char* option) {
    options = [own = options, option](const Configuration& config) {
      return own(config) + " " + option;
    };
  }
  void DisableOptimiser() { AddOption("-cl-opt-disable"); }
};

struct Kernel {
  Program program;
  std::string name;
  RangeOf range;
  std::vector<Argument> arguments;
  std::string origin;  // The file and line that name it, for messages.
  // If given, it throws InputError unless the arguments suit the signature that the driver finds.
  std::function<void(const Signature&)> validate;
  // The rest is for a plan that is launched exactly. A kernel is made only under the configurations
  // that include its `variant`, and only in the steps for which `when` holds.
  Configuration variant;
  std::function<bool(const Configuration&)> when;
  uint32_t place = 0;  // Among the pipeline's launches, each of which may have several variants.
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

// One thread of the host computes what `to` must hold, straight into it. A buffer is mapped for
// that.
struct HostMake {
  Array to;
};

using Step = std::variant<Kernel, DriverCopy, DriverCopyRect, MappedWrite, HostMake>;

// The interval that a plan reports.
enum class Interval : uint8_t {
  kStartToEnd,  // Summed over the steps.
  kQueuedToSubmit,
  kSubmitToStart,
  kQueuedToStart,
  kHost,  // From the first enqueue until the last step is known to be done.
};

enum class LaunchPolicy : uint8_t {
  // Its kernels test their bounds. Their groups may shrink and their ranges be sliced to suit the
  // driver, and quirks may add options.
  kAdapt,
  kExact,  // Each launch is made just as it is given, or not at all.
};

// Under a plan's `repeats`, a kernel's range, scalars and `when` find the step's number by this
// name in their configuration. No parameter can have it.
inline constexpr const char* kStep = "(step)";

using CountOf = std::function<uint64_t(const Configuration&)>;

// A kernel in one step of a pass.
struct PlannedLaunch {
  const Kernel* kernel = nullptr;
  uint64_t step = 0;
  Configuration values;  // With the step's number, for its range and its scalars.
};

// Those that a pass makes, in order. The steps must all be kernels, and must outlive the result.
std::vector<PlannedLaunch> LaunchesOf(const std::vector<Step>& steps, const CountOf& repeats,
                                      const Configuration& config);

// "launch 2 (sum_partials)".
std::string LaunchName(const Kernel& kernel);

// How a plan's outputs are shown to be right. Each array says what it must hold.
struct Verification {
  enum Rigour : uint8_t {
    kOneLaunch,  // Outputs are poisoned and guarded for one launch after the timed ones.
    // For code that was not written to suit the check. Inputs, poison and guards change between
    // launches, and the inputs are guarded and compared too.
    kThreeLaunches,
  };

  // Of a captured launch.
  struct Recorded {
    uint64_t launch = 0;                 // Its place among the program's.
    std::optional<std::string> program;  // As Measurement::recorded_program.
  };

  CheckKind check = CheckKind::kHost;
  Rigour rigour = kOneLaunch;
  std::vector<Step> reference;  // Runs once, to show what the outputs must hold.
  Configuration reference_config;
  CountOf reference_repeats;
  Space space;  // Its first seed is the default. A wrong pipeline is held to right ones near it.
  std::vector<Step> proof;    // Runs last, untimed.
  std::string expected_text;  // What one pass must print.
  // Where the second set of inputs adds negative values: words for the first, as "from 0 to 1".
  std::string unsigned_inputs;
  std::vector<std::string> allowed_races;  // The arrays on which a race is meant.
  // Follows the message of a wrong result. Without it, that is tried again without optimisation.
  std::string advice_if_wrong;
  std::optional<Recorded> recorded;
};

struct Plan {
  // Its named arrays, from which its steps and its reference pick. One that a step holds need not
  // be listed.
  std::vector<Array> arrays;
  std::vector<Step> steps;
  // These three are for a plan that is launched exactly.
  CountOf repeats;                             // Of all the steps, in one pass. Once, if empty.
  std::vector<std::pair<Array, Array>> swaps;  // They trade memory between two repeats.
  CountOf useful_bytes_at;  // In place of `useful_bytes`, which is the default's.
  // What the programmer wanted moved, read plus written. Absent where a rate has no meaning.
  std::optional<uint64_t> useful_bytes;
  std::optional<uint64_t> index_bytes;
  std::optional<uint64_t> operations;  // Arithmetic; a multiply-add counts as two.
  std::string multiply_adds_of;      // The type, if that is all it does. It may have a known peak.
  std::optional<uint64_t> accesses;  // Loads and stores, where their number is the point.
  bool rereads = false;  // Some useful bytes are read twice, so the rate may pass the memory's.
  // Of the work, in one pass. Times and counts are reported for one.
  uint32_t repetitions = 1;
  Interval interval = Interval::kStartToEnd;
  std::vector<Step> preparation;    // Runs first, and is timed apart.
  bool prepares_each_pass = false;  // It sets the caches' state, and has no time of its own.
  // Arrays that it updates in place are put back before each pass, lest they drift into infinities
  // or denormals, which take another time.
  bool restores_arrays = false;
  bool may_print = false;
  LaunchPolicy launch = LaunchPolicy::kAdapt;
  Verification verification;
  std::optional<std::map<std::string, double>> sizes;  // As in Work.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  // Without the reference.
  std::vector<Step> AllSteps() const;
  std::vector<Array> Arrays() const;
  std::vector<Array> ArraysAt(const Configuration& config) const;
  std::vector<PlannedLaunch> LaunchesAt(const Configuration& config) const {
    return LaunchesOf(steps, repeats, config);
  }
  // It has several launches, or repeats one.
  bool IsPipeline() const;
  std::optional<std::string> LackOf(const DeviceInfo& device) const;

  // Throws std::invalid_argument for a plan whose result could not be checked or would be a race.
  void Validate() const;
};

std::vector<Kernel> KernelsIn(const std::vector<Step>& steps);
std::vector<Kernel> KernelsAt(const std::vector<Step>& steps, const Configuration& config);
std::vector<ArrayUse> Uses(const Kernel& kernel);
std::vector<Array> ArraysUsedBy(const Kernel& kernel);
std::vector<Array> ArraysWrittenBy(const std::vector<Step>& steps);

}  // namespace malibench

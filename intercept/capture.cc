#include "intercept/capture.h"

#include <fnmatch.h>
#include <unistd.h>

#include "base/lists.h"
#include "base/units.h"
#include "intercept/event_timer.h"
#include "intercept/host_data.h"
#include "intercept/stored_file.h"

namespace malibench::intercept {
namespace {

// Of one kernel and range. A loop that counts its steps in an argument would have no end of them.
constexpr size_t kMostVariants = 16;
constexpr uint64_t kPieceBytes = 4 * kMiB;
constexpr uint64_t kMostAttempts = 8;  // At its 1st, 2nd, 4th and so on.

uint64_t VariantKey(const Snapshot& snapshot) {
  uint64_t key = 0;
  for (const ArgumentRecord& argument : snapshot.arguments) {
    key = Mixed(Mixed(Mixed(key, argument.kind), argument.bytes), argument.array);
    key = Mixed(key, argument.offset);
    for (const uint8_t byte : argument.value) key = Mixed(key, byte);
    if (const auto& sampler = argument.sampler)
      key = Mixed(Mixed(Mixed(key, sampler->address), sampler->linear), sampler->normalized);
    if (const auto& image = argument.image) {
      key = Mixed(Mixed(key, image->order), image->channel);
      for (const uint64_t side : image->sides) key = Mixed(key, side);
    }
  }
  return key;
}

void RequireSuccess(cl_int code) {
  if (code != CL_SUCCESS)
    throw std::runtime_error("the driver failed to run it, or to read its memory, with the code " +
                             std::to_string(code));
}

}  // namespace

LaunchCapture::LaunchCapture(const LaunchCall& call, const Kernel& kernel, const Queue& queue,
                             uint64_t launch_key)
    : call_(call), queue_(queue), launch_key_(launch_key), key_(launch_key) {
  const std::vector<std::string>& patterns = Recorder::Get()->settings.kernels;
  is_wanted_ = patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
                 return fnmatch(pattern.c_str(), kernel.name.c_str(), 0) == 0;
               });
  if (!is_wanted_) return;
  try {
    Describe(kernel);
  } catch (const std::runtime_error& error) {
    snapshot_.why_not = error.what();
    return;
  }
  static auto* const kVariants = new std::map<uint64_t, std::vector<uint64_t>>;
  const std::scoped_lock lock(TablesMutex());
  if (kVariants->size() >= Counters::kRows && !kVariants->contains(launch_key)) return;
  const uint64_t variant =
      Mixed(Mixed(launch_key, VariantKey(snapshot_)), HostDataKey(launch_key, snapshot_, places_));
  std::vector<uint64_t>& known = (*kVariants)[launch_key];
  if (known.size() < kMostVariants) AddOnce(known, variant);
  snapshot_.stands_for_others = !Has(known, variant);
  key_ = snapshot_.stands_for_others ? ~launch_key : variant;
  is_first_of_its_kind_ = key_ == known[0];
}

void LaunchCapture::Describe(const Kernel& kernel) {
  const Program& program = *kernel.program;
  if (program.origin == BuildRecord::kBinary)
    throw std::runtime_error(
        "it came from a binary, so its source was not seen. Turn off the program's cache of them");
  if (program.origin == BuildRecord::kOther)
    throw std::runtime_error("it was linked from several programs, or came as SPIR-V");
  if (program.hash.empty()) throw std::runtime_error("its source could not be read or stored");
  if (kernel.uses_shared_virtual_memory) throw std::runtime_error("it uses shared virtual memory");
  snapshot_ = {.program = program.hash, .options = program.options, .files = program.files};
  places_ = DescribeArguments(call_.driver, call_.kernel, kernel, snapshot_);
}

// A kernel's further variants and attempts leave half of the room to the kernels that are still to
// come.
void LaunchCapture::RequireRoom() const {
  uint64_t bytes = 0;
  for (const ArrayRecord& array : snapshot_.arrays) bytes += array.bytes * (array.writable ? 2 : 1);
  const Recorder& recorder = *Recorder::Get();
  if (Load(recorder.counters->stored_bytes) + bytes >
      recorder.settings.most_bytes / (is_first_of_its_kind_ ? 1 : 2))
    throw std::runtime_error("its " + FormatBytes(bytes) +
                             " found no room. Raise --max-size, or choose with --kernel");
}

bool LaunchCapture::AwaitEarlierCommands() const {
  const Driver& driver = call_.driver;
  std::vector<std::pair<cl_command_queue, const Driver*>> queues;
  Queues::All().ForEach([&](cl_command_queue handle, const Queue& queue) {
    queues.emplace_back(handle, queue.driver);
  });
  // Arm's driver starts nothing that has not been flushed, and this launch may wait for it.
  for (const auto& [handle, its_driver] : queues) its_driver->clFlush(handle);
  for (const cl_uint waits : {call_.waits, 0U}) {
    cl_event marker = nullptr;
    RequireSuccess(driver.clEnqueueMarkerWithWaitList(
        call_.queue, waits, waits > 0 ? call_.wait_list : nullptr, &marker));
    driver.clFlush(call_.queue);
    const auto is_done = [&] {
      return Ask<cl_int>(driver.clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS) <= 0;
    };
    // It may be this very thread that is to set a user event.
    for (const Stopwatch since; unset_user_events > 0 && !is_done() && since.Seconds() < 0.5;)
      usleep(1000);
    const bool may_wait = unset_user_events <= 0 || is_done();
    if (may_wait) driver.clWaitForEvents(1, &marker);
    driver.clReleaseEvent(marker);
    if (!may_wait) return false;
  }
  return true;
}

// By way of a buffer of our own, since the host may have no access to the program's.
std::pair<std::string, bool> LaunchCapture::Store(const ArrayPlace& place, uint64_t bytes) const {
  const Driver& driver = call_.driver;
  std::array<size_t, 3> sides{1, 1, 1};
  if (place.image) std::ranges::copy(place.image->sides, sides.begin());
  const auto row_bytes = static_cast<size_t>(place.image ? bytes / sides[1] / sides[2] : 1);
  std::string piece(static_cast<size_t>(std::min(bytes, RoundUp(kPieceBytes, row_bytes))), '\0');
  cl_int code = CL_SUCCESS;
  const std::unique_ptr<_cl_mem, decltype(driver.clReleaseMemObject)> staging(
      driver.clCreateBuffer(
          Ask<cl_context>(driver.clGetCommandQueueInfo, call_.queue, CL_QUEUE_CONTEXT),
          CL_MEM_READ_WRITE, piece.size(), nullptr, &code),
      driver.clReleaseMemObject);
  RequireSuccess(code);
  StoredFile file;
  bool is_zeros = true;
  for (uint64_t done = 0; done < bytes;) {
    auto size = static_cast<size_t>(std::min<uint64_t>(piece.size(), bytes - done));
    if (place.image) {
      const auto row = static_cast<size_t>(done / row_bytes);
      const std::array<size_t, 3> origin{0, row % sides[1], row / sides[1]};
      const std::array<size_t, 3> region{sides[0], std::min(size / row_bytes, sides[1] - origin[1]),
                                         1};
      size = region[1] * row_bytes;
      code =
          driver.clEnqueueCopyImageToBuffer(call_.queue, place.memory, staging.get(), origin.data(),
                                            region.data(), 0, 0, nullptr, nullptr);
    } else {
      code = driver.clEnqueueCopyBuffer(call_.queue, place.memory, staging.get(),
                                        static_cast<size_t>(place.offset + done), 0, size, 0,
                                        nullptr, nullptr);
    }
    RequireSuccess(code);
    RequireSuccess(driver.clFinish(call_.queue));  // The queue may be out of order.
    RequireSuccess(driver.clEnqueueReadBuffer(call_.queue, staging.get(), CL_TRUE, 0, size,
                                              piece.data(), 0, nullptr, nullptr));
    file.Append({piece.data(), size});
    is_zeros = is_zeros && piece.find_first_not_of('\0') >= size;
    done += size;
  }
  return {file.Finish(), is_zeros};
}

void LaunchCapture::AddGroupLimits() {
  const Driver& driver = call_.driver;
  using Sides = std::array<size_t, 3>;
  const auto required = Ask<Sides>(driver.clGetKernelWorkGroupInfo, call_.kernel, queue_.device,
                                   CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] != 0) return;
  snapshot_.group_limit = Ask<size_t>(driver.clGetKernelWorkGroupInfo, call_.kernel, queue_.device,
                                      CL_KERNEL_WORK_GROUP_SIZE);
  std::ranges::copy(
      Ask<Sides>(driver.clGetDeviceInfo, queue_.device, CL_DEVICE_MAX_WORK_ITEM_SIZES),
      snapshot_.side_limits.begin());
}

void LaunchCapture::LogFailure(const std::string& why) const {
  Recorder::Get()->Log({.snapshot = Snapshot{snapshot_.row, snapshot_.launch, why}});
}

void LaunchCapture::Before(uint32_t row) {
  Counters& counters = *Recorder::Get()->counters;
  uint64_t& attempts = counters.rows[row].attempts;
  const uint64_t earlier = Load(attempts);
  if (!is_wanted_ || earlier % 2 == 1 || earlier >= 2 * kMostAttempts ||
      (Load(counters.rows[row].tally.calls) + 1) >> (earlier / 2) == 0 ||
      !Change(attempts, earlier, earlier + 1))
    return;
  if (earlier > 0) is_first_of_its_kind_ = false;
  snapshot_.row = row;
  snapshot_.launch = Load(counters.launches) + 1;
  if (!snapshot_.why_not.empty()) return LogFailure(snapshot_.why_not);
  try {
    RequireRoom();
    if (thread_state.in_callback || !AwaitEarlierCommands()) {
      Add(attempts);  // A later one may be free to wait.
      return LogFailure(thread_state.in_callback ? "it is made in a callback, which must not wait"
                                                 : "it waits for a user event that is not yet set");
    }
    AddGroupLimits();
    for (size_t i = 0; i < places_.size(); ++i) {
      ArrayRecord& array = snapshot_.arrays[i];
      std::tie(array.before, array.starts_as_zeros) = Store(places_[i], array.bytes);
    }
    is_under_way_ = true;
  } catch (const std::runtime_error& error) {
    LogFailure(error.what());
  }
}

void LaunchCapture::After(bool was_accepted) {
  if (!is_under_way_) return;
  uint64_t& attempts = Recorder::Get()->counters->rows[snapshot_.row].attempts;
  if (!was_accepted) {
    Add(attempts);
    return;
  }
  try {
    RequireSuccess(call_.driver.clFinish(call_.queue));
    for (size_t i = 0; i < places_.size(); ++i) {
      ArrayRecord& array = snapshot_.arrays[i];
      // A kernel may cast away a pointer's const.
      const bool may_differ = array.writable || !places_[i].image;
      array.after = may_differ ? Store(places_[i], array.bytes).first : array.before;
    }
    Recorder::Get()->Log({.snapshot = snapshot_});
    if (snapshot_.MayBeWarmUp()) {
      Add(attempts);
      if (is_first_of_its_kind_) PassOverWarmUp(launch_key_);
    }
  } catch (const std::runtime_error& error) {
    LogFailure(error.what());
  }
  CollectEvents();
}

}  // namespace malibench::intercept

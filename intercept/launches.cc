// A launch: captured, given its tuned group, counted and timed, as far as each is asked for.
#include <algorithm>

#include "intercept/capture.h"
#include "intercept/group_sizes.h"
#include "intercept/handlers.h"

namespace malibench::intercept {
namespace {

// Past the table's room a kernel has one row for all of its further ranges.
uint32_t RowOf(Recorder& recorder, uint64_t key, const Kernel& kernel, const Queue& queue,
               const RangeRecord& range) {
  for (const bool is_last_resort : {false, true}) {
    const auto [row, is_new] = recorder.RowFor(is_last_resort ? kernel.key : key, is_last_resort);
    if (is_new)
      recorder.Log({.row = RowRecord{row, Load(recorder.counters->launches) + 1, kernel.name,
                                     is_last_resort ? std::nullopt : std::optional(range),
                                     queue.device_key}});
    if (row != 0) return row;
  }
  return 0;
}

// Calls enqueue(local, event), in which a null group stands for the program's own.
cl_int Watch(const LaunchCall& call, cl_event* event, const auto& enqueue) {
  const std::shared_ptr<Kernel> kernel = KernelOf(call.driver, call.kernel);
  const std::shared_ptr<Queue> queue = QueueOf(call.driver, call.queue);
  Recorder* recorder = Recorder::Get();
  std::optional<LaunchCapture> capture;
  uint32_t row = 0;
  if (recorder != nullptr) {
    uint64_t key = LaunchKey(kernel->key, queue->device_key, call.range);
    if (recorder->settings.captures) key = capture.emplace(call, *kernel, *queue, key).key();
    row = RowOf(*recorder, key, *kernel, *queue, call.range);
    if (capture) capture->Before(row);
  }
  EventTimer timer(call.driver, call.queue, event);
  cl_int code = CL_SUCCESS;
  uint64_t enqueued = 0;
  {
    const ActivityTimer activity(Activity::kEnqueuing);
    enqueued = activity.start();
    GroupSizes* sizes = GroupSizes::Get();
    if (sizes == nullptr ||
        !sizes->TryLaunch(*kernel, *queue, call.range,
                          [&](const size_t* local) { return enqueue(local, timer.pointer()); })) {
      code = enqueue(nullptr, timer.pointer());
    } else if (recorder != nullptr) {
      Add(recorder->counters->launches_changed);
    }
  }
  if (recorder == nullptr) return code;
  if (code == CL_SUCCESS) {
    Add(recorder->counters->launches);
    thread_state.has_unawaited_launch = true;
    timer.Follow(Span::kLaunch, row, enqueued);
  } else {
    recorder->LogOnce({.failed = FailedCall{"clEnqueueNDRangeKernel", code, kernel->name}});
  }
  if (capture) capture->After(code == CL_SUCCESS);
  return code;
}

}  // namespace

cl_int Launch(MALIBENCH_REAL(clEnqueueNDRangeKernel), cl_command_queue queue, cl_kernel kernel,
              cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local,
              cl_uint waits, const cl_event* wait_list, cl_event* event) {
  const auto enqueue = [&](const size_t* tuned, cl_event* own) {
    return real(queue, kernel, dimensions, offset, global, tuned != nullptr ? tuned : local, waits,
                wait_list, own);
  };
  if (dimensions < 1 || dimensions > 3 || global == nullptr) return enqueue(nullptr, event);
  RangeRecord range{dimensions};
  std::copy_n(global, dimensions, range.global.begin());
  if (offset != nullptr) std::copy_n(offset, dimensions, range.offset.begin());
  if (local != nullptr) std::copy_n(local, dimensions, range.local.begin());
  return Watch({driver, queue, kernel, range, waits, wait_list}, event, enqueue);
}

cl_int LaunchTask(MALIBENCH_REAL(clEnqueueTask), cl_command_queue queue, cl_kernel kernel,
                  cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return Watch({driver, queue, kernel, {.local = {1}}, waits, wait_list}, event,
               [&](const size_t* /*tuned*/, cl_event* own) {
                 return real(queue, kernel, waits, wait_list, own);
               });
}

}  // namespace malibench::intercept

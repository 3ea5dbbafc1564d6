// Platforms, contexts, queues and events.
#include <unistd.h>

#include "base/files.h"
#include "base/lists.h"
#include "intercept/handlers.h"

namespace malibench::intercept {
namespace {

template <typename Word>
std::vector<Word> PairsIn(const Word* list) {
  std::vector<Word> words;
  for (; list != nullptr && list[0] != 0; list += 2) words.insert(words.end(), list, list + 2);
  return words;
}

template <typename Word>
Word* ValueOf(std::vector<Word>& pairs, int64_t key) {
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (pairs[i] == static_cast<Word>(key)) return &pairs[i + 1];
  }
  return nullptr;
}

void PrintFromKernel(const char* text, size_t length, size_t /*is_last*/, void* /*data*/) {
  WriteAll(STDOUT_FILENO, {text, length});
}

// Calls create(properties, error). Should the driver refuse the callback, it goes on without.
cl_context WithPrintf(const Driver& driver, const cl_context_properties* properties,
                      const std::function<cl_device_id()>& device, cl_int* error,
                      const auto& create) {
  const ActivityTimer timer(Activity::kStarting);
  Recorder* recorder = Recorder::Get();
  if (recorder == nullptr) return create(properties, error);
  std::vector<cl_context_properties> pairs = PairsIn(properties);
  const auto& extension = recorder->settings.printf_extension;
  if (extension && ValueOf(pairs, extension->callback_property) == nullptr &&
      Has(Words(AskText(driver.clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS)),
          extension->name)) {
    Append(pairs, {static_cast<cl_context_properties>(extension->callback_property),
                   reinterpret_cast<cl_context_properties>(PrintFromKernel)});
    if (ValueOf(pairs, extension->buffer_size_property) == nullptr)
      Append(pairs, {static_cast<cl_context_properties>(extension->buffer_size_property), 1 << 20});
    pairs.push_back(0);
    if (cl_context context = create(pairs.data(), error)) return context;
  }
  cl_int code = CL_SUCCESS;
  cl_context context = create(properties, &code);
  if (error != nullptr) *error = code;
  if (context == nullptr) recorder->LogOnce({.failed = FailedCall{"clCreateContext", code}});
  return context;
}

// Calls create(with profiling). A queue that cannot have that is still made.
cl_command_queue WithProfiling(const Driver& driver, const auto& create) {
  const ActivityTimer timer(Activity::kStarting);
  cl_command_queue queue = Recorder::Get() != nullptr ? create(true) : nullptr;
  if (queue == nullptr) queue = create(false);
  if (queue != nullptr) QueueOf(driver, queue);
  return queue;
}

}  // namespace

cl_int GetPlatforms(MALIBENCH_REAL(clGetPlatformIDs), cl_uint room, cl_platform_id* platforms,
                    cl_uint* count) {
  cl_uint found = 0;
  if (count == nullptr && platforms != nullptr) count = &found;
  const cl_int code = Timed<Activity::kStarting>(driver, real, room, platforms, count);
  Recorder* recorder = Recorder::Get();
  if (recorder == nullptr) return code;
  if (code != CL_SUCCESS) recorder->LogOnce({.failed = FailedCall{"clGetPlatformIDs", code}});
  for (cl_uint i = 0; code == CL_SUCCESS && platforms != nullptr && i < std::min(room, *count); ++i)
    recorder->LogOnce(
        {.platform = PlatformRecord{
             AskText(driver.clGetPlatformInfo, platforms[i], CL_PLATFORM_NAME), driver.path}});
  return code;
}

cl_context CreateContext(MALIBENCH_REAL(clCreateContext), const cl_context_properties* properties,
                         cl_uint count, const cl_device_id* devices, ContextCallback notify,
                         void* data, cl_int* error) {
  return WithPrintf(
      driver, properties, [&] { return count > 0 && devices != nullptr ? devices[0] : nullptr; },
      error,
      [&](const cl_context_properties* all, cl_int* code) {
        return real(all, count, devices, notify, data, code);
      });
}

cl_context CreateContextFromType(MALIBENCH_REAL(clCreateContextFromType),
                                 const cl_context_properties* properties, cl_device_type type,
                                 ContextCallback notify, void* data, cl_int* error) {
  const auto first_device = [&] {
    std::vector<cl_context_properties> pairs = PairsIn(properties);
    const cl_context_properties* platform = ValueOf(pairs, CL_CONTEXT_PLATFORM);
    cl_device_id device = nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    driver.clGetDeviceIDs(reinterpret_cast<cl_platform_id>(platform != nullptr ? *platform : 0),
                          type, 1, &device, nullptr);
    return device;
  };
  return WithPrintf(driver, properties, first_device, error,
                    [&](const cl_context_properties* all, cl_int* code) {
                      return real(all, type, notify, data, code);
                    });
}

cl_command_queue CreateQueue(MALIBENCH_REAL(clCreateCommandQueue), cl_context context,
                             cl_device_id device, cl_command_queue_properties properties,
                             cl_int* error) {
  return WithProfiling(driver, [&](bool profiles) {
    return real(context, device, properties | (profiles ? CL_QUEUE_PROFILING_ENABLE : 0), error);
  });
}

cl_command_queue CreateQueueWithProperties(MALIBENCH_REAL(clCreateCommandQueueWithProperties),
                                           cl_context context, cl_device_id device,
                                           const cl_queue_properties* properties, cl_int* error) {
  std::vector<cl_queue_properties> pairs = PairsIn(properties);
  if (ValueOf(pairs, CL_QUEUE_PROPERTIES) == nullptr) Append(pairs, {CL_QUEUE_PROPERTIES, 0});
  *ValueOf(pairs, CL_QUEUE_PROPERTIES) |= CL_QUEUE_PROFILING_ENABLE;
  pairs.push_back(0);
  return WithProfiling(driver, [&](bool profiles) {
    return real(context, device, profiles ? pairs.data() : properties, error);
  });
}

cl_int RetainQueue(MALIBENCH_REAL(clRetainCommandQueue), cl_command_queue queue) {
  QueueOf(driver, queue);
  Queues::All().AddReferences(queue, 1);
  return real(queue);
}

cl_int ReleaseQueue([[maybe_unused]] MALIBENCH_REAL(clReleaseCommandQueue),
                    cl_command_queue queue) {
  CollectEvents();
  Queues::All().AddReferences(queue, -1);
  return real(queue);
}

cl_event CreateUserEvent([[maybe_unused]] MALIBENCH_REAL(clCreateUserEvent), cl_context context,
                         cl_int* error) {
  cl_event event = real(context, error);
  if (event != nullptr) ++unset_user_events;
  return event;
}

cl_int SetUserEventStatus([[maybe_unused]] MALIBENCH_REAL(clSetUserEventStatus), cl_event event,
                          cl_int status) {
  const cl_int code = real(event, status);
  if (code == CL_SUCCESS) --unset_user_events;
  return code;
}

// What a callback calls is the program's own, though the driver may run it within another call.
cl_int SetEventCallback([[maybe_unused]] MALIBENCH_REAL(clSetEventCallback), cl_event event,
                        cl_int status, EventCallback notify, void* data) {
  if (notify == nullptr) return real(event, status, notify, data);
  using Callback = std::pair<EventCallback, void*>;
  auto* callback = new Callback(notify, data);
  const EventCallback pass_on = [](cl_event done, cl_int outcome, void* own) {
    const std::unique_ptr<Callback> theirs(static_cast<Callback*>(own));
    const Assignment in_call(thread_state.in_call, false);
    const Assignment in_callback(thread_state.in_callback, true);
    theirs->first(done, outcome, theirs->second);
  };
  const cl_int code = real(event, status, pass_on, callback);
  if (code != CL_SUCCESS) delete callback;
  return code;
}

}  // namespace malibench::intercept

// What is done around each call that is watched. `real` is the driver's own function.
#pragma once

#include <tuple>

#include "intercept/event_timer.h"
#include "intercept/host_data.h"
#include "intercept/objects.h"

namespace malibench::intercept {

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MALIBENCH_REAL(name) const Driver &driver, decltype(&::name) real

using ContextCallback = void (*)(const char*, const void*, size_t, void*);
using BuildCallback = void (*)(cl_program, void*);
using EventCallback = void (*)(cl_event, cl_int, void*);

// In contexts.cc.
cl_int GetPlatforms(MALIBENCH_REAL(clGetPlatformIDs), cl_uint room, cl_platform_id* platforms,
                    cl_uint* count);
cl_context CreateContext(MALIBENCH_REAL(clCreateContext), const cl_context_properties* properties,
                         cl_uint count, const cl_device_id* devices, ContextCallback notify,
                         void* data, cl_int* error);
cl_context CreateContextFromType(MALIBENCH_REAL(clCreateContextFromType),
                                 const cl_context_properties* properties, cl_device_type type,
                                 ContextCallback notify, void* data, cl_int* error);
cl_command_queue CreateQueue(MALIBENCH_REAL(clCreateCommandQueue), cl_context context,
                             cl_device_id device, cl_command_queue_properties properties,
                             cl_int* error);
cl_command_queue CreateQueueWithProperties(MALIBENCH_REAL(clCreateCommandQueueWithProperties),
                                           cl_context context, cl_device_id device,
                                           const cl_queue_properties* properties, cl_int* error);
cl_int RetainQueue(MALIBENCH_REAL(clRetainCommandQueue), cl_command_queue queue);
cl_int ReleaseQueue(MALIBENCH_REAL(clReleaseCommandQueue), cl_command_queue queue);
cl_event CreateUserEvent(MALIBENCH_REAL(clCreateUserEvent), cl_context context, cl_int* error);
cl_int SetUserEventStatus(MALIBENCH_REAL(clSetUserEventStatus), cl_event event, cl_int status);
cl_int SetEventCallback(MALIBENCH_REAL(clSetEventCallback), cl_event event, cl_int status,
                        EventCallback notify, void* data);

// In programs.cc.
cl_program CreateProgramWithSource(MALIBENCH_REAL(clCreateProgramWithSource), cl_context context,
                                   cl_uint count, const char** texts, const size_t* lengths,
                                   cl_int* error);
cl_int BuildProgram(MALIBENCH_REAL(clBuildProgram), cl_program program, cl_uint count,
                    const cl_device_id* devices, const char* options, BuildCallback notify,
                    void* data);
void LogBuild(const Driver& driver, cl_program program, const char* options, cl_int code);
cl_int GetProgramInfo(MALIBENCH_REAL(clGetProgramInfo), cl_program program, cl_program_info what,
                      size_t room, void* value, size_t* size);
cl_kernel CloneKernel(MALIBENCH_REAL(clCloneKernel), cl_kernel kernel, cl_int* error);
cl_int RetainKernel(MALIBENCH_REAL(clRetainKernel), cl_kernel kernel);
cl_int ReleaseKernel(MALIBENCH_REAL(clReleaseKernel), cl_kernel kernel);
cl_int SetArgument(MALIBENCH_REAL(clSetKernelArg), cl_kernel kernel, cl_uint index, size_t size,
                   const void* value);

// In launches.cc.
cl_int Launch(MALIBENCH_REAL(clEnqueueNDRangeKernel), cl_command_queue queue, cl_kernel kernel,
              cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local,
              cl_uint waits, const cl_event* wait_list, cl_event* event);
cl_int LaunchTask(MALIBENCH_REAL(clEnqueueTask), cl_command_queue queue, cl_kernel kernel,
                  cl_uint waits, const cl_event* wait_list, cl_event* event);

template <Activity kActivity>
auto Timed(const Driver& /*driver*/, auto real, auto... arguments) {
  const ActivityTimer timer(kActivity);
  return real(arguments...);
}

template <BuildRecord::Origin kOrigin>
cl_program CreateProgram(const Driver& driver, auto real, auto... arguments) {
  cl_program program = Timed<Activity::kBuilding>(driver, real, arguments...);
  if (program != nullptr) Programs::All().Set(program, {kOrigin});
  return program;
}

cl_int CompileProgram(const Driver& driver, auto real, cl_program program, cl_uint count,
                      const cl_device_id* devices, const char* options, auto... rest) {
  const cl_int code =
      Timed<Activity::kBuilding>(driver, real, program, count, devices, options, rest...);
  LogBuild(driver, program, options, code);
  return code;
}

cl_int UseSharedVirtualMemory(const Driver& driver, auto real, cl_kernel kernel, auto... rest) {
  const cl_int code = real(kernel, rest...);
  if (code == CL_SUCCESS) KernelOf(driver, kernel)->uses_shared_virtual_memory = true;
  return code;
}

// Its copy has no event, so the call's own time stands for it.
cl_mem CreateMemory(const Driver& driver, auto real, cl_context context, cl_mem_flags flags,
                    auto... rest) {
  const ActivityTimer timer(Activity::kEnqueuing);
  cl_mem memory = real(context, flags, rest...);
  if (memory != nullptr && Recorder::Captures()) NoteCreated(memory);
  Recorder* recorder = Recorder::Get();
  if (recorder == nullptr || memory == nullptr || (flags & CL_MEM_COPY_HOST_PTR) == 0)
    return memory;
  constexpr auto kIndex = static_cast<uint32_t>(TransferKind::kCreate);
  recorder->AddTime({timer.start(), Now() - timer.start(), 0, 0, Span::kTransfer, kIndex});
  Tally& tally = recorder->counters->transfers[kIndex];
  Add(tally.calls);
  Add(tally.bytes, Ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE));
  return memory;
}

inline uint64_t AmountIn(size_t size) { return size; }
inline uint64_t AmountIn(const size_t* region) {
  return uint64_t{region[0]} * region[1] * region[2];
}

// The numbers are the places of the arguments that say whether it blocks, how much it moves, and in
// which image's pixels that is. 0 stands for none.
template <TransferKind kKind, size_t kBlocking, size_t kAmount, size_t kImage = 0>
auto Transfer(const Driver& driver, auto real, auto... given) {
  Recorder* recorder = Recorder::Get();
  if (recorder == nullptr) return real(given...);
  std::tuple arguments(given...);
  bool blocks = false;
  if constexpr (kBlocking != 0) blocks = std::get<kBlocking>(arguments) != CL_FALSE;
  const ActivityTimer timer(blocks ? Activity::kWaiting : Activity::kEnqueuing);
  EventTimer event(driver, std::get<0>(arguments), std::get<cl_event*>(arguments));
  std::get<cl_event*>(arguments) = event.pointer();
  const auto result = std::apply(real, arguments);
  // A map gives a pointer, and the others a code.
  if ((result == decltype(result){}) == std::is_pointer_v<decltype(result)>) return result;
  event.Follow(Span::kTransfer, static_cast<uint32_t>(kKind), timer.start());
  if constexpr (kAmount != 0) {
    uint64_t bytes = AmountIn(std::get<kAmount>(arguments));
    if constexpr (kImage != 0)
      bytes *=
          Ask<size_t>(driver.clGetImageInfo, std::get<kImage>(arguments), CL_IMAGE_ELEMENT_SIZE);
    Add(recorder->counters->transfers[static_cast<size_t>(kKind)].bytes, bytes);
  }
  return result;
}

}  // namespace malibench::intercept

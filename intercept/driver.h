// The functions of one OpenCL library that the program has loaded.
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <string>

#include "CL/cl.h"
#include "base/text.h"

namespace malibench::intercept {

// The calls that are watched: the name, its number of arguments, and its handler in handlers.h.
// clang-format off
#define MALIBENCH_WATCHED_CALLS(X)                                                                \
  X(clGetPlatformIDs, 3, GetPlatforms)                                                            \
  X(clCreateContext, 6, CreateContext)                                                            \
  X(clCreateContextFromType, 5, CreateContextFromType)                                            \
  X(clCreateCommandQueue, 4, CreateQueue)                                                         \
  X(clCreateCommandQueueWithProperties, 4, CreateQueueWithProperties)                             \
  X(clRetainCommandQueue, 1, RetainQueue)                                                         \
  X(clReleaseCommandQueue, 1, ReleaseQueue)                                                       \
  X(clCreateProgramWithSource, 5, CreateProgramWithSource)                                        \
  X(clCreateProgramWithBinary, 7, CreateProgram<BuildRecord::kBinary>)                            \
  X(clCreateProgramWithIL, 4, CreateProgram<BuildRecord::kOther>)                                 \
  X(clCreateProgramWithBuiltInKernels, 5, CreateProgram<BuildRecord::kOther>)                     \
  X(clLinkProgram, 9, CreateProgram<BuildRecord::kOther>)                                         \
  X(clCompileProgram, 9, CompileProgram)                                                          \
  X(clBuildProgram, 6, BuildProgram)                                                              \
  X(clGetProgramInfo, 5, GetProgramInfo)                                                          \
  X(clCreateKernel, 3, Timed<Activity::kBuilding>)                                                \
  X(clCloneKernel, 2, CloneKernel)                                                                \
  X(clRetainKernel, 1, RetainKernel)                                                              \
  X(clReleaseKernel, 1, ReleaseKernel)                                                            \
  X(clSetKernelArg, 4, SetArgument)                                                               \
  X(clSetKernelArgSVMPointer, 3, UseSharedVirtualMemory)                                          \
  X(clSetKernelExecInfo, 4, UseSharedVirtualMemory)                                               \
  X(clEnqueueNDRangeKernel, 9, Launch)                                                            \
  X(clEnqueueTask, 5, LaunchTask)                                                                 \
  X(clFinish, 1, Timed<Activity::kWaiting>)                                                       \
  X(clWaitForEvents, 2, Timed<Activity::kWaiting>)                                                \
  X(clCreateUserEvent, 2, CreateUserEvent)                                                        \
  X(clSetUserEventStatus, 2, SetUserEventStatus)                                                  \
  X(clSetEventCallback, 4, SetEventCallback)                                                      \
  X(clCreateBuffer, 5, CreateMemory)                                                              \
  X(clCreateImage, 6, CreateMemory)                                                               \
  X(clEnqueueReadBuffer, 9, Transfer<TransferKind::kRead, 2, 4>)                                  \
  X(clEnqueueReadBufferRect, 14, Transfer<TransferKind::kRead, 2, 5>)                             \
  X(clEnqueueReadImage, 11, Transfer<TransferKind::kRead, 2, 4, 1>)                               \
  X(clEnqueueWriteBuffer, 9, Transfer<TransferKind::kWrite, 2, 4>)                                \
  X(clEnqueueWriteBufferRect, 14, Transfer<TransferKind::kWrite, 2, 5>)                           \
  X(clEnqueueWriteImage, 11, Transfer<TransferKind::kWrite, 2, 4, 1>)                             \
  X(clEnqueueCopyBuffer, 9, Transfer<TransferKind::kCopy, 0, 5>)                                  \
  X(clEnqueueCopyBufferRect, 13, Transfer<TransferKind::kCopy, 0, 5>)                             \
  X(clEnqueueCopyImage, 9, Transfer<TransferKind::kCopy, 0, 5, 1>)                                \
  X(clEnqueueCopyImageToBuffer, 9, Transfer<TransferKind::kCopy, 0, 4, 1>)                        \
  X(clEnqueueCopyBufferToImage, 9, Transfer<TransferKind::kCopy, 0, 5, 2>)                        \
  X(clEnqueueSVMMemcpy, 8, Transfer<TransferKind::kCopy, 1, 4>)                                   \
  X(clEnqueueFillBuffer, 9, Transfer<TransferKind::kFill, 0, 5>)                                  \
  X(clEnqueueFillImage, 8, Transfer<TransferKind::kFill, 0, 4, 1>)                                \
  X(clEnqueueMapBuffer, 10, Transfer<TransferKind::kMap, 2, 5>)                                   \
  X(clEnqueueMapImage, 12, Transfer<TransferKind::kMap, 2, 5, 1>)                                 \
  X(clEnqueueSVMMap, 8, Transfer<TransferKind::kMap, 1, 4>)                                       \
  X(clEnqueueUnmapMemObject, 6, Transfer<TransferKind::kUnmap, 0, 0>)                             \
  X(clEnqueueSVMUnmap, 5, Transfer<TransferKind::kUnmap, 0, 0>)

// Those that only we make.
#define MALIBENCH_OTHER_CALLS(X)                                                                  \
  X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetContextInfo) X(clGetCommandQueueInfo) X(clFlush)    \
  X(clGetProgramBuildInfo) X(clGetKernelInfo) X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo)   \
  X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetSamplerInfo) X(clReleaseMemObject)               \
  X(clEnqueueMarkerWithWaitList) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clRetainEvent)    \
  X(clReleaseEvent) X(clGetPlatformInfo)
// clang-format on

// A function that the library lacks gives an error.
struct Driver {
  // `library` is a handle from dlopen, or RTLD_NEXT.
  void Load(void* library);

  std::string path;
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define MALIBENCH_DECLARE(name, ...) decltype(&::name) name = nullptr;
  MALIBENCH_WATCHED_CALLS(MALIBENCH_DECLARE)
  MALIBENCH_OTHER_CALLS(MALIBENCH_DECLARE)
#undef MALIBENCH_DECLARE
};

using Dlsym = void* (*)(void*, const char*);
Dlsym RealDlsym();

// Zero if the driver does not answer.
template <typename Value, typename Function, typename... Arguments>
Value Ask(Function function, Arguments... arguments) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
  return function(arguments..., sizeof(value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Function, typename... Arguments>
std::string AskText(Function function, Arguments... arguments) {
  size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS || size > 1 << 24) return "";
  std::string text(size + 1, '\0');
  function(arguments..., size, text.data(), nullptr);
  return std::string(Trim(text.c_str()));
}

}  // namespace malibench::intercept

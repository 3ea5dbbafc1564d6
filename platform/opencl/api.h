// OpenCL 1.2, opened at run time. A board's library may have any name and no symbol versions, and
// the commands that only read results must start with no OpenCL at all.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "CL/cl.h"
#include "platform/opencl/call_tracker.h"

namespace malibench {

// clang-format off
#define MALIBENCH_OPENCL_CALLS(X)                                                                 \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                   \
  X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)         \
  X(clCreateBuffer) X(clCreateSubBuffer) X(clCreateImage) X(clReleaseMemObject)                   \
  X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram)     \
  X(clCreateKernel) X(clSetKernelArg) X(clGetKernelWorkGroupInfo) X(clReleaseKernel)              \
  X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueFillBuffer) \
  X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) X(clEnqueueReadImage) X(clEnqueueWriteImage)  \
  X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clFinish)                                    \
  X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)
// Only a user's own kernel needs these, so a library that lacks one still loads.
#define MALIBENCH_OPENCL_EXTRA_CALLS(X)                                                           \
  X(clCreateSampler) X(clReleaseSampler) X(clGetKernelInfo) X(clGetKernelArgInfo)                 \
  X(clGetProgramInfo) X(clCreateProgramWithBinary)
// clang-format on

// There is no file of that name, as against one that is there and will not load.
struct LibraryAbsent : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// It is of OpenCL 1.1 or older.
struct LibraryTooOld : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whether there is a library of this name, which it does not load.
bool IsInstalled(const std::string& library);

struct OpenCl {
  // The library stays loaded: drivers do not survive dlclose. Throws std::runtime_error.
  explicit OpenCl(const std::string& library);

#define MALIBENCH_DECLARE(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  MALIBENCH_OPENCL_CALLS(MALIBENCH_DECLARE)
  MALIBENCH_OPENCL_EXTRA_CALLS(MALIBENCH_DECLARE)  // Null if missing.
#undef MALIBENCH_DECLARE
};

// "clFinish: CL_OUT_OF_RESOURCES (-5)", and any detail on the lines below.
class ClError : public std::runtime_error {
 public:
  ClError(const std::string& call, cl_int code, const std::string& detail = "");
  cl_int code() const { return code_; }
  // The source or its options are at fault, and not a driver that has run out of something.
  bool blames_source() const { return blames_source_; }

 private:
  cl_int code_;
  bool blames_source_;
};

// The source does not make a kernel with these options. With others it may.
struct BuildError : ClError {
  explicit BuildError(const ClError& cause) : ClError(cause) {}
};

// The device has no room for an array.
struct NoRoom : ClError {
  explicit NoRoom(const ClError& cause) : ClError(cause) {}
};

inline void CheckCall(const char* call, cl_int code) {
  if (code != CL_SUCCESS) throw ClError(call, code);
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// For the calls that return an object and report errors through their last argument.
template <typename Function, typename... Arguments>
auto CheckCreate(const char* call, Function function, Arguments... arguments) {
  const CallMark mark(call);
  cl_int code = CL_SUCCESS;
  const auto result = function(arguments..., &code);
  CheckCall(call, code == CL_SUCCESS && result == nullptr ? CL_INVALID_VALUE : code);
  return result;
}

// The first gives the call's code, and the second throws it.
#define CL_TRY(api, name, ...) (CallMark(#name), (api).name(__VA_ARGS__))
#define CL_CALL(api, name, ...) CheckCall(#name, CL_TRY(api, name, __VA_ARGS__))
#define CL_CREATE(api, name, ...) CheckCreate(#name, (api).name, __VA_ARGS__)

// The bytes that a clGet...Info call returns, perhaps with zeros after them.
template <typename Function, typename... Arguments>
std::string QueryBytes(const char* call, Function function, Arguments... arguments) {
  constexpr size_t kLimit = 1 << 22;
  constexpr size_t kAmple = 1 << 16;
  const CallMark mark(call);
  size_t size = 0;
  // Some drivers will not tell the size of an answer that they do give.
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0) size = kAmple;
  CheckCall(call, size > kLimit ? CL_INVALID_VALUE : CL_SUCCESS);
  // A short string's own bytes are not aligned, and on ARM a driver's 64-bit store would trap.
  std::vector<uint64_t> aligned(size / sizeof(uint64_t) + 1);
  CheckCall(call, function(arguments..., size, aligned.data(), nullptr));
  return {reinterpret_cast<const char*>(aligned.data()), size};
}

#define CL_QUERY(api, name, ...) QueryBytes(#name, (api).name, __VA_ARGS__)

// Such bytes as text.
std::string QueriedText(const std::string& bytes);

// An unsigned number of up to 64 bits, asked for directly. Nothing if the driver refuses.
template <typename Function, typename... Arguments>
std::optional<uint64_t> QueryNumber(const char* call, Function function, Arguments... arguments) {
  const CallMark mark(call);
  // The specification allows more room than a value needs, and not every driver does.
  for (const size_t room : {sizeof(uint64_t), sizeof(uint32_t)}) {
    uint64_t number = 0;  // Every supported host is little-endian.
    if (function(arguments..., room, &number, nullptr) == CL_SUCCESS) return number;
  }
  return std::nullopt;
}

#define CL_NUMBER(api, name, ...) QueryNumber(#name, (api).name, __VA_ARGS__)

}  // namespace malibench

// OpenCL 1.2, opened at run time. A board's library may have any name and no symbol versions, and
// the commands that only read results must start with no OpenCL at all.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "CL/cl.h"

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

 private:
  cl_int code_;
};

inline void CheckCall(const char* call, cl_int code) {
  if (code != CL_SUCCESS) throw ClError(call, code);
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// For the calls that return an object and report errors through their last argument.
template <typename Function, typename... Arguments>
auto CheckCreate(const char* call, Function function, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  const auto result = function(arguments..., &code);
  CheckCall(call, code == CL_SUCCESS && result == nullptr ? CL_INVALID_VALUE : code);
  return result;
}

#define CL_CALL(api, name, ...) CheckCall(#name, (api).name(__VA_ARGS__))
#define CL_CREATE(api, name, ...) CheckCreate(#name, (api).name, __VA_ARGS__)

// The bytes that a clGet...Info call returns, asked for at exactly their size.
template <typename Function, typename... Arguments>
std::string QueryBytes(const char* call, Function function, Arguments... arguments) {
  constexpr size_t kLimit = 1 << 22;
  size_t size = 0;
  CheckCall(call, function(arguments..., 0, nullptr, &size));
  CheckCall(call, size > kLimit ? CL_INVALID_VALUE : CL_SUCCESS);
  // A short string's own bytes are not aligned, and on ARM a driver's 64-bit store would trap.
  std::vector<uint64_t> aligned(size / sizeof(uint64_t) + 1);
  if (size > 0) CheckCall(call, function(arguments..., size, aligned.data(), nullptr));
  return {reinterpret_cast<const char*>(aligned.data()), size};
}

#define CL_QUERY(api, name, ...) QueryBytes(#name, (api).name, __VA_ARGS__)

// Such bytes as text, or as an unsigned number of whatever width they have.
std::string QueriedText(const std::string& bytes);
uint64_t QueriedNumber(const std::string& bytes);

}  // namespace malibench

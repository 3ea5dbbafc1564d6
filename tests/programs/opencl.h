// The little of OpenCL that the test program needs, in a device that the environment chooses.
#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "CL/cl.h"

#ifdef OPENS_LIBRARY
inline void* Library() {
  const char* chosen = std::getenv("PROGRAM_LIBRARY");
  static void* const kLibrary = dlopen(chosen != nullptr ? chosen : "libOpenCL.so.1", RTLD_NOW);
  return kLibrary;
}
#define CL(name)                                         \
  ([] {                                                  \
    static void* const kFound = dlsym(Library(), #name); \
    return reinterpret_cast<decltype(&(name))>(kFound);  \
  }())
#else
#define CL(name) name
#endif

inline void Require(cl_int code) {
  if (code == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL failed with %d\n", code);
  std::exit(9);
}

struct OpenCl {
  OpenCl() {
    cl_platform_id platform = nullptr;
    Require(CL(clGetPlatformIDs)(1, &platform, nullptr));
    Require(CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    context = CL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = NewQueue();
  }

  cl_command_queue NewQueue(cl_command_queue_properties properties = 0) const {
    return CL(clCreateCommandQueue)(context, device, properties, nullptr);
  }

  cl_program Build(const std::string& source, const char* options = nullptr) const {
    const char* text = source.c_str();
    cl_program program = CL(clCreateProgramWithSource)(context, 1, &text, nullptr, nullptr);
    Require(CL(clBuildProgram)(program, 1, &device, options, nullptr, nullptr));
    return program;
  }

  // It holds 1, 2, 3 and so on, up to 1000 and then again.
  cl_mem Numbers(size_t count, cl_mem_flags flags = 0) const {
    std::vector<float> numbers(count);
    for (size_t i = 0; i < count; ++i) numbers[i] = static_cast<float>(i % 1000 + 1);
    return CL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof(float),
                              numbers.data(), nullptr);
  }

  void PrintSum(cl_mem buffer, size_t count) const {
    std::vector<float> numbers(count);
    Require(CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, count * sizeof(float),
                                    numbers.data(), 0, nullptr, nullptr));
    double sum = 0;
    for (const float number : numbers) sum += number;
    std::printf("sum %.17g\n", sum);
    std::fflush(stdout);
  }

  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

struct LocalBytes {
  size_t bytes;
};

inline void SetArgument(cl_kernel kernel, cl_uint index, LocalBytes local) {
  Require(CL(clSetKernelArg)(kernel, index, local.bytes, nullptr));
}

template <typename Value>
void SetArgument(cl_kernel kernel, cl_uint index, const Value& value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
  Require(CL(clSetKernelArg)(kernel, index, sizeof(value), &value));
}

cl_kernel KernelWith(cl_program program, const std::string& name, const auto&... values) {
  cl_kernel kernel = CL(clCreateKernel)(program, name.c_str(), nullptr);
  cl_uint index = 0;
  (SetArgument(kernel, index++, values), ...);
  return kernel;
}

// With no `group`, the driver chooses.
inline void Launch(cl_command_queue queue, cl_kernel kernel, const std::vector<size_t>& range,
                   const std::vector<size_t>& group = {}, cl_event after = nullptr,
                   cl_event* event = nullptr) {
  Require(CL(clEnqueueNDRangeKernel)(queue, kernel, static_cast<cl_uint>(range.size()), nullptr,
                                     range.data(), group.empty() ? nullptr : group.data(),
                                     after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr,
                                     event));
}

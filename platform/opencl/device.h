// An open device: its context, its one in-order queue, and the kernels built for it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "model/case/storage.h"
#include "platform/opencl/discovery.h"
#include "platform/opencl/program_cache.h"
#include "platform/vendors/printf_capture.h"
#include "platform/vendors/quirks.h"

namespace malibench {

struct BuiltKernel {
  Owned<cl_kernel> handle;
  uint64_t group_limit = 0;  // The kernel's own, which may be under the device's.
  uint64_t private_bytes = 0;
  uint64_t local_bytes = 0;  // Without its arguments'.
  double build_seconds = 0;
};

// The size of Device::Staging.
uint64_t StagingBytes(const DeviceInfo& device);

class Device {
 public:
  Device(const DeviceAddress& address, const QuirkOverrides& overrides,
         const ProgramCache* cache = nullptr);
  ~Device();

  const OpenCl& api() const { return api_; }
  const Profile& profile() const { return profile_; }
  cl_context context() const { return context_.get(); }
  cl_command_queue queue() const { return queue_.get(); }
  PrintfCapture& output() { return output_; }

  // Builds each program once. A failure throws BuildError with the build log.
  const BuiltKernel& Build(const std::string& source, const std::string& options,
                           const std::string& name);

  // What the compiler said of a program that Build has built.
  std::string BuildLog(const std::string& source, const std::string& options) const;

  // Puts the program in the cache, if it builds, which saves Build its work in any process.
  void BuildAhead(const std::string& source, const std::string& options) const;

  // Build will refuse these programs, whose keys a CallTracker gave when they crashed the compiler.
  void RefusePrograms(const std::vector<std::string>& keys) {
    crashing_programs_.insert(keys.begin(), keys.end());
  }

  cl_sampler SamplerFor(const ImageSampler& wanted);

  // Host memory that the device reaches quickly, for moving large arrays a piece at a time.
  std::span<std::byte> Staging();

 private:
  struct Program {
    Owned<cl_program> handle;
    double build_seconds = 0;
    std::map<std::string, BuiltKernel> kernels;
  };

  std::optional<Program> Adopt(const std::string& binary, const std::string& options) const;
  std::string LogOf(cl_program program) const;
  std::string BinaryOf(const Program& program) const;
  BuiltKernel MakeKernel(const Program& program, const std::string& name) const;
  cl_context CreateContext();
  cl_command_queue CreateQueue() const;
  Program BuildProgram(const std::string& source, const std::string& options) const;

  OpenCl api_;
  DeviceQuery query_;
  Profile profile_;
  PrintfCapture output_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  std::map<std::pair<std::string, std::string>, Program> programs_;
  const ProgramCache* cache_;
  std::map<ImageSampler, Owned<cl_sampler>> samplers_;
  Owned<cl_mem> staging_buffer_{nullptr, api_.clReleaseMemObject};
  std::span<std::byte> staging_;
  std::vector<std::byte> plain_staging_;
  std::set<std::string> crashing_programs_;
};

}  // namespace malibench

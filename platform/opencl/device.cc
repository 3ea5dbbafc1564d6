#include "platform/opencl/device.h"

#include <bit>

#include "base/bytes.h"
#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {
namespace {

OpenCl Load(const DeviceAddress& address) {
  PrepareLoader(address);
  return OpenCl(address.library);
}

DeviceQuery Locate(const OpenCl& api, const DeviceAddress& address) {
  const auto platforms = Platforms(api);
  if (address.platform < platforms.size()) {
    const auto devices = Devices(api, platforms[address.platform]);
    if (address.device < devices.size()) return devices[address.device];
  }
  throw std::runtime_error("the driver no longer lists the device");
}

}  // namespace

Device::Device(const DeviceAddress& address, const QuirkOverrides& overrides,
               const ProgramCache* cache)
    : api_(Load(address)),
      query_(Locate(api_, address)),
      profile_(ProfileOf(query_, overrides)),
      output_(profile_.behaviour.printf_callback.has_value()),
      context_(CreateContext(), api_.clReleaseContext),
      queue_(CreateQueue(), api_.clReleaseCommandQueue),
      cache_(cache) {}

Device::~Device() {
  if (staging_buffer_) {
    api_.clEnqueueUnmapMemObject(queue(), staging_buffer_.get(), staging_.data(), 0, nullptr,
                                 nullptr);
  }
  api_.clFinish(queue());
}

cl_context Device::CreateContext() {
  // Before the context, so that the threads that the driver starts follow.
  if (profile_.behaviour.host_on_big_cores) MoveToBigCores();
  std::vector<cl_context_properties> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(query_.platform)};
  void* user_data = nullptr;
  if (const auto& keys = profile_.behaviour.printf_callback) {
    properties.insert(
        properties.end(),
        {keys->callback, reinterpret_cast<cl_context_properties>(&PrintfCapture::Callback),
         keys->buffer_size, static_cast<cl_context_properties>(kMiB)});
    user_data = &output_;
  }
  properties.push_back(0);
  // OpenCL refuses user data unless there is also a function to notify.
  const auto notify = [](const char* text, const void*, size_t, void*) {
    std::fprintf(stderr, "driver: %s\n", OneLine(text != nullptr ? text : "").c_str());
  };
  return CL_CREATE(api_, clCreateContext, properties.data(), 1, &query_.device,
                   user_data != nullptr ? +notify : nullptr, user_data);
}

cl_command_queue Device::CreateQueue() const {
  try {
    return CL_CREATE(api_, clCreateCommandQueue, context(), query_.device,
                     CL_QUEUE_PROFILING_ENABLE);
  } catch (const ClError&) {
    return CL_CREATE(api_, clCreateCommandQueue, context(), query_.device, 0);
  }
}

std::string Device::LogOf(cl_program program) const {
  constexpr size_t kLongestLog = 4000;
  try {
    return QueriedText(
               CL_QUERY(api_, clGetProgramBuildInfo, program, query_.device, CL_PROGRAM_BUILD_LOG))
        .substr(0, kLongestLog);
  } catch (const ClError&) {
    return "The driver gives no log.";
  }
}

std::string Device::BuildLog(const std::string& source, const std::string& options) const {
  const auto built = programs_.find({options, source});
  return built == programs_.end() ? "" : LogOf(built->second.handle.get());
}

Device::Program Device::BuildProgram(const std::string& source, const std::string& options) const {
  const Stopwatch stopwatch;
  const char* text = source.c_str();
  Owned<cl_program> program(
      CL_CREATE(api_, clCreateProgramWithSource, context(), 1, &text, nullptr),
      api_.clReleaseProgram);
  const cl_int code = CL_TRY(api_, clBuildProgram, program.get(), 1, &query_.device,
                             options.c_str(), nullptr, nullptr);
  if (code != CL_SUCCESS)
    throw ClError(Format("clBuildProgram with {}", options), code, LogOf(program.get()));
  return {std::move(program), stopwatch.Seconds()};
}

BuiltKernel Device::MakeKernel(const Program& program, const std::string& name) const {
  Owned<cl_kernel> kernel(CL_CREATE(api_, clCreateKernel, program.handle.get(), name.c_str()),
                          api_.clReleaseKernel);
  const auto ask = [&](cl_kernel_work_group_info property, uint64_t most) {
    const uint64_t answer =
        CL_NUMBER(api_, clGetKernelWorkGroupInfo, kernel.get(), query_.device, property)
            .value_or(0);
    return answer <= most ? answer : 0;
  };
  // Where it has no limit to tell, a launch that is refused will find it.
  const uint64_t limit = ask(CL_KERNEL_WORK_GROUP_SIZE, profile_.info.max_group_size);
  const uint64_t private_bytes = ask(CL_KERNEL_PRIVATE_MEM_SIZE, kGiB);
  const uint64_t local_bytes = ask(CL_KERNEL_LOCAL_MEM_SIZE, kGiB);
  return {std::move(kernel), limit > 0 ? limit : profile_.info.max_group_size, private_bytes,
          local_bytes, program.build_seconds};
}

const BuiltKernel& Device::Build(const std::string& source, const std::string& options,
                                 const std::string& name) {
  auto known = programs_.find({options, source});
  if (known != programs_.end() && known->second.kernels.contains(name))
    return known->second.kernels.at(name);
  const std::string key = HashOf(options + source);
  if (crashing_programs_.contains(key))
    throw BuildError(ClError(Format("clBuildProgram with {}", options), CL_BUILD_PROGRAM_FAILURE,
                             "The compiler crashed on it."));
  NoteBuilding(key);
  try {
    if (known == programs_.end()) {
      auto cached = Adopt(cache_ != nullptr ? cache_->Find(key) : "", options);
      known = programs_
                  .emplace(std::pair(options, source),
                           cached ? std::move(*cached) : BuildProgram(source, options))
                  .first;
    }
    const BuiltKernel& built =
        known->second.kernels.emplace(name, MakeKernel(known->second, name)).first->second;
    NoteBuilding("");
    return built;
  } catch (const ClError& error) {
    NoteBuilding("");
    throw BuildError(error);
  }
}

void Device::BuildAhead(const std::string& source, const std::string& options) const {
  try {
    cache_->Add(HashOf(options + source), BinaryOf(BuildProgram(source, options)));
  } catch (const ClError&) {  // NOLINT(bugprone-empty-catch): its trial will meet the same, and
                              // record it.
  }
}

std::string Device::BinaryOf(const Program& program) const {
  constexpr size_t kLargest = 4 * kMiB;
  size_t size = 0;
  if (api_.clGetProgramInfo == nullptr ||
      CL_TRY(api_, clGetProgramInfo, program.handle.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size),
             &size, nullptr) != CL_SUCCESS ||
      size == 0 || size > kLargest)
    return "";
  std::string binary(size, '\0');
  char* start = binary.data();
  const cl_int code = CL_TRY(api_, clGetProgramInfo, program.handle.get(), CL_PROGRAM_BINARIES,
                             sizeof(start), static_cast<void*>(&start), nullptr);
  return code == CL_SUCCESS ? binary : "";
}

std::optional<Device::Program> Device::Adopt(const std::string& binary,
                                             const std::string& options) const {
  if (binary.empty() || api_.clCreateProgramWithBinary == nullptr) return std::nullopt;
  const size_t size = binary.size();
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  Owned<cl_program> program(CL_TRY(api_, clCreateProgramWithBinary, context(), 1, &query_.device,
                                   &size, &start, nullptr, nullptr),
                            api_.clReleaseProgram);
  if (!program || CL_TRY(api_, clBuildProgram, program.get(), 1, &query_.device, options.c_str(),
                         nullptr, nullptr) != CL_SUCCESS)
    return std::nullopt;
  return Program{std::move(program)};
}

cl_sampler Device::SamplerFor(const ImageSampler& wanted) {
  if (api_.clCreateSampler == nullptr) throw Unsupported("the driver has no samplers");
  if (!samplers_.contains(wanted)) {
    cl_sampler sampler = CL_CREATE(api_, clCreateSampler, context(), cl_bool{wanted.normalized},
                                   CL_ADDRESS_NONE + wanted.address,
                                   wanted.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
    samplers_.emplace(wanted, Owned<cl_sampler>(sampler, api_.clReleaseSampler));
  }
  return samplers_.at(wanted).get();
}

uint64_t StagingBytes(const DeviceInfo& device) {
  // Half of it must hold a row of the widest image.
  return device.shares_host_memory
             ? 4 * kMiB
             : std::clamp(
                   std::bit_floor(std::min(device.max_allocation_bytes, device.memory_bytes / 32)),
                   4 * kMiB, 128 * kMiB);
}

std::span<std::byte> Device::Staging() {
  if (!staging_.empty()) return staging_;
  const auto bytes = static_cast<size_t>(StagingBytes(profile_.info));
  try {
    if (profile_.behaviour.maps) {
      Owned<cl_mem> buffer(CL_CREATE(api_, clCreateBuffer, context(),
                                     CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr),
                           api_.clReleaseMemObject);
      void* mapped = CL_CREATE(api_, clEnqueueMapBuffer, queue(), buffer.get(), CL_TRUE,
                               CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr);
      staging_buffer_ = std::move(buffer);
      return staging_ = {static_cast<std::byte*>(mapped), bytes};
    }
  } catch (const ClError&) {  // NOLINT(bugprone-empty-catch): plain memory is only slower.
  }
  plain_staging_.resize(bytes);
  return staging_ = plain_staging_;
}

}  // namespace malibench

#include "platform/opencl/device.h"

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

Device::Device(const DeviceAddress& address, const QuirkOverrides& overrides)
    : api_(Load(address)),
      query_(Locate(api_, address)),
      profile_(ProfileOf(query_, overrides)),
      output_(profile_.behaviour.printf_callback.has_value()),
      context_(CreateContext(), api_.clReleaseContext),
      queue_(CreateQueue(), api_.clReleaseCommandQueue) {}

Device::~Device() {
  if (!staging_.empty()) {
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
  } catch (const ClError& error) {
    if (error.code() != CL_INVALID_QUEUE_PROPERTIES) throw;
    return CL_CREATE(api_, clCreateCommandQueue, context(), query_.device, 0);
  }
}

Device::Program Device::BuildProgram(const std::string& source, const std::string& options) const {
  const Stopwatch stopwatch;
  const char* text = source.c_str();
  Owned<cl_program> program(
      CL_CREATE(api_, clCreateProgramWithSource, context(), 1, &text, nullptr),
      api_.clReleaseProgram);
  const cl_int code =
      api_.clBuildProgram(program.get(), 1, &query_.device, options.c_str(), nullptr, nullptr);
  if (code != CL_SUCCESS) {
    constexpr size_t kLongestLog = 4000;
    const std::string log = QueriedText(
        CL_QUERY(api_, clGetProgramBuildInfo, program.get(), query_.device, CL_PROGRAM_BUILD_LOG));
    throw ClError(Format("clBuildProgram with {}", options), code, log.substr(0, kLongestLog));
  }
  return {std::move(program), stopwatch.Seconds()};
}

const BuiltKernel& Device::Build(const std::string& source, const std::string& options,
                                 const std::string& name) {
  auto known = programs_.find({options, source});
  if (known == programs_.end()) {
    known = programs_.emplace(std::pair(options, source), BuildProgram(source, options)).first;
  }
  Program& program = known->second;
  if (!program.kernels.contains(name)) {
    Owned<cl_kernel> kernel(CL_CREATE(api_, clCreateKernel, program.handle.get(), name.c_str()),
                            api_.clReleaseKernel);
    const auto ask = [&](cl_kernel_work_group_info property) {
      return QueriedNumber(
          CL_QUERY(api_, clGetKernelWorkGroupInfo, kernel.get(), query_.device, property));
    };
    const uint64_t limit = std::min(ask(CL_KERNEL_WORK_GROUP_SIZE), profile_.info.max_group_size);
    const uint64_t private_bytes = ask(CL_KERNEL_PRIVATE_MEM_SIZE);
    program.kernels.emplace(
        name, BuiltKernel{std::move(kernel), limit, private_bytes, program.build_seconds});
  }
  return program.kernels.at(name);
}

std::string Device::Binary(const std::string& source, const std::string& options) {
  constexpr size_t kLargest = 4 * kMiB;
  if (api_.clGetProgramInfo == nullptr) return "";
  const Program program = BuildProgram(source, options);
  size_t size = 0;
  CL_CALL(api_, clGetProgramInfo, program.handle.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size),
          &size, nullptr);
  if (size == 0 || size > kLargest) return "";
  std::string binary(size, '\0');
  char* start = binary.data();
  CL_CALL(api_, clGetProgramInfo, program.handle.get(), CL_PROGRAM_BINARIES, sizeof(start),
          static_cast<void*>(&start), nullptr);
  return binary;
}

// If the driver refuses it, Build starts from the source as usual.
void Device::Adopt(const std::string& source, const std::string& options,
                   const std::string& binary) {
  if (api_.clCreateProgramWithBinary == nullptr) return;
  const size_t size = binary.size();
  const auto* start = reinterpret_cast<const unsigned char*>(binary.data());
  Owned<cl_program> program(
      api_.clCreateProgramWithBinary(context(), 1, &query_.device, &size, &start, nullptr, nullptr),
      api_.clReleaseProgram);
  if (program && api_.clBuildProgram(program.get(), 1, &query_.device, options.c_str(), nullptr,
                                     nullptr) == CL_SUCCESS)
    programs_.emplace(std::pair(options, source), Program{std::move(program)});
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

std::span<std::byte> Device::Staging() {
  if (staging_.empty()) {
    const auto bytes =
        static_cast<size_t>(profile_.info.shares_host_memory ? 4 * kMiB : 128 * kMiB);
    staging_buffer_.reset(CL_CREATE(api_, clCreateBuffer, context(),
                                    CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr));
    void* mapped = CL_CREATE(api_, clEnqueueMapBuffer, queue(), staging_buffer_.get(), CL_TRUE,
                             CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr);
    staging_ = {static_cast<std::byte*>(mapped), bytes};
  }
  return staging_;
}

}  // namespace malibench

#include "platform/opencl/properties.h"

#include <array>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "platform/opencl/impossible_values.h"

namespace malibench {
namespace {

constexpr cl_uint kMostHandles = 1024;

using Names = std::vector<std::pair<const char*, cl_uint>>;

std::vector<uint64_t> ItemSizes(const DeviceQuery& device) {
  std::array<size_t, 3> sizes{};
  device.Bytes(CL_DEVICE_MAX_WORK_ITEM_SIZES)
      .value_or("")
      .copy(reinterpret_cast<char*>(sizes.data()), sizeof(sizes));
  return {sizes.begin(), sizes.end()};
}

}  // namespace

std::optional<std::string> DeviceQuery::Bytes(cl_device_info property) const {
  try {
    return CL_QUERY(*api, clGetDeviceInfo, device, property);
  } catch (const ClError&) {
    return std::nullopt;
  }
}

DeviceInfo DeviceQuery::Info() const {
  const auto narrow = [&](cl_device_info property) {
    return static_cast<uint32_t>(Number(property));
  };
  const uint64_t type = Number(CL_DEVICE_TYPE);
  const bool images = Number(CL_DEVICE_IMAGE_SUPPORT) != 0;
  DeviceInfo info{
      .name = QueriedText(CL_QUERY(*api, clGetDeviceInfo, device, CL_DEVICE_NAME)),
      .vendor = Text(CL_DEVICE_VENDOR),
      // A simulator may claim every type at once.
      .type = (type & CL_DEVICE_TYPE_CPU) != 0   ? DeviceType::kCpu
              : (type & CL_DEVICE_TYPE_GPU) != 0 ? DeviceType::kGpu
                                                 : DeviceType::kOther,
      .compute_units = narrow(CL_DEVICE_MAX_COMPUTE_UNITS),
      .reported_compute_units = narrow(CL_DEVICE_MAX_COMPUTE_UNITS),
      .memory_bytes = Number(CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_allocation_bytes = Number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .shares_host_memory =
          Number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 || (type & CL_DEVICE_TYPE_CPU) != 0,
      .max_group_size = Number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .max_item_sizes = ItemSizes(*this),
      .max_image_width = images ? Number(CL_DEVICE_IMAGE2D_MAX_WIDTH) : 0,
      .max_image_height = images ? Number(CL_DEVICE_IMAGE2D_MAX_HEIGHT) : 0,
      .alignment_bytes = narrow(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
      .timer_resolution_ns = Number(CL_DEVICE_PROFILING_TIMER_RESOLUTION),
      .extensions = Words(Text(CL_DEVICE_EXTENSIONS)),
      .local_bytes = Number(CL_DEVICE_LOCAL_MEM_SIZE),
      .constant_bytes = Number(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
      .embedded = Text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE",
  };
  if (const uint32_t mhz = narrow(CL_DEVICE_MAX_CLOCK_FREQUENCY)) info.clock_mhz = mhz;
  if (const uint64_t bytes = Number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)) info.cache_bytes = bytes;
  if (const uint32_t bytes = narrow(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE)) info.line_bytes = bytes;
  ReplaceImpossibleValues(info);
  return info;
}

DriverInfo DeviceQuery::Driver() const {
  return {PlatformText(*api, platform, CL_PLATFORM_NAME), Text(CL_DRIVER_VERSION),
          Text(CL_DEVICE_VERSION)};
}

std::string DeviceQuery::WhyUnusable() const {
  const std::string version = Text(CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    return "it has " + version.substr(0, 10) + ", and malibench needs 1.2";
  }
  if (Answer(CL_DEVICE_AVAILABLE) == 0U) return "the driver says that it is not available";
  return Answer(CL_DEVICE_COMPILER_AVAILABLE) == 0U ? "its driver has no compiler" : "";
}

Json DeviceQuery::AllProperties() const {
#define NAMED(name) {"CL_DEVICE_" #name, CL_DEVICE_##name}
  const Names texts = {{"CL_DRIVER_VERSION", CL_DRIVER_VERSION},
                       NAMED(NAME),
                       NAMED(VENDOR),
                       NAMED(VERSION),
                       NAMED(PROFILE),
                       NAMED(OPENCL_C_VERSION),
                       NAMED(EXTENSIONS),
                       NAMED(BUILT_IN_KERNELS)};
  const Names numbers = {NAMED(TYPE),
                         NAMED(VENDOR_ID),
                         NAMED(MAX_COMPUTE_UNITS),
                         NAMED(MAX_WORK_ITEM_DIMENSIONS),
                         NAMED(MAX_WORK_GROUP_SIZE),
                         NAMED(MAX_CLOCK_FREQUENCY),
                         NAMED(ADDRESS_BITS),
                         NAMED(PREFERRED_VECTOR_WIDTH_CHAR),
                         NAMED(PREFERRED_VECTOR_WIDTH_SHORT),
                         NAMED(PREFERRED_VECTOR_WIDTH_INT),
                         NAMED(PREFERRED_VECTOR_WIDTH_LONG),
                         NAMED(PREFERRED_VECTOR_WIDTH_HALF),
                         NAMED(PREFERRED_VECTOR_WIDTH_FLOAT),
                         NAMED(PREFERRED_VECTOR_WIDTH_DOUBLE),
                         NAMED(NATIVE_VECTOR_WIDTH_CHAR),
                         NAMED(NATIVE_VECTOR_WIDTH_SHORT),
                         NAMED(NATIVE_VECTOR_WIDTH_INT),
                         NAMED(NATIVE_VECTOR_WIDTH_LONG),
                         NAMED(NATIVE_VECTOR_WIDTH_HALF),
                         NAMED(NATIVE_VECTOR_WIDTH_FLOAT),
                         NAMED(NATIVE_VECTOR_WIDTH_DOUBLE),
                         NAMED(MAX_MEM_ALLOC_SIZE),
                         NAMED(IMAGE_SUPPORT),
                         NAMED(MAX_READ_IMAGE_ARGS),
                         NAMED(MAX_WRITE_IMAGE_ARGS),
                         NAMED(IMAGE2D_MAX_WIDTH),
                         NAMED(IMAGE2D_MAX_HEIGHT),
                         NAMED(IMAGE3D_MAX_WIDTH),
                         NAMED(IMAGE3D_MAX_HEIGHT),
                         NAMED(IMAGE3D_MAX_DEPTH),
                         NAMED(IMAGE_MAX_BUFFER_SIZE),
                         NAMED(IMAGE_MAX_ARRAY_SIZE),
                         NAMED(MAX_SAMPLERS),
                         NAMED(MAX_PARAMETER_SIZE),
                         NAMED(MEM_BASE_ADDR_ALIGN),
                         NAMED(MIN_DATA_TYPE_ALIGN_SIZE),
                         NAMED(SINGLE_FP_CONFIG),
                         NAMED(DOUBLE_FP_CONFIG),
                         NAMED(GLOBAL_MEM_CACHE_TYPE),
                         NAMED(GLOBAL_MEM_CACHELINE_SIZE),
                         NAMED(GLOBAL_MEM_CACHE_SIZE),
                         NAMED(GLOBAL_MEM_SIZE),
                         NAMED(MAX_CONSTANT_BUFFER_SIZE),
                         NAMED(MAX_CONSTANT_ARGS),
                         NAMED(LOCAL_MEM_TYPE),
                         NAMED(LOCAL_MEM_SIZE),
                         NAMED(ERROR_CORRECTION_SUPPORT),
                         NAMED(HOST_UNIFIED_MEMORY),
                         NAMED(PROFILING_TIMER_RESOLUTION),
                         NAMED(ENDIAN_LITTLE),
                         NAMED(AVAILABLE),
                         NAMED(COMPILER_AVAILABLE),
                         NAMED(LINKER_AVAILABLE),
                         NAMED(EXECUTION_CAPABILITIES),
                         NAMED(QUEUE_PROPERTIES),
                         NAMED(PRINTF_BUFFER_SIZE),
                         NAMED(PREFERRED_INTEROP_USER_SYNC),
                         NAMED(PARTITION_MAX_SUB_DEVICES),
                         NAMED(PARTITION_AFFINITY_DOMAIN)};
#undef NAMED
#define NAMED(name) {"CL_PLATFORM_" #name, CL_PLATFORM_##name}
  const Names platform_texts = {NAMED(NAME), NAMED(VENDOR), NAMED(VERSION), NAMED(PROFILE),
                                NAMED(EXTENSIONS)};
#undef NAMED
  Json all = {{"CL_DEVICE_MAX_WORK_ITEM_SIZES", ItemSizes(*this)}};
  for (const auto& [name, id] : texts) all[name] = Bytes(id) ? Json(Text(id)) : Json();
  for (const auto& [name, id] : numbers) WriteField(all, name, Answer(id));
  for (const auto& [name, id] : platform_texts) {
    all[name] = PlatformText(*api, platform, id);
  }
  return all;
}

std::string PlatformText(const OpenCl& api, cl_platform_id platform, cl_platform_info property) {
  try {
    return QueriedText(CL_QUERY(api, clGetPlatformInfo, platform, property));
  } catch (const ClError&) {
    return "";
  }
}

std::vector<cl_platform_id> Platforms(const OpenCl& api) {
  cl_uint count = 0;
  CL_CALL(api, clGetPlatformIDs, 0, nullptr, &count);
  CheckCall("clGetPlatformIDs", count > kMostHandles ? CL_INVALID_VALUE : CL_SUCCESS);
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) CL_CALL(api, clGetPlatformIDs, count, platforms.data(), nullptr);
  return platforms;
}

std::vector<DeviceQuery> Devices(const OpenCl& api, cl_platform_id platform) {
  cl_uint count = 0;
  CL_CALL(api, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (count == 0) throw ClError("clGetDeviceIDs", CL_DEVICE_NOT_FOUND);
  CheckCall("clGetDeviceIDs", count > kMostHandles ? CL_INVALID_VALUE : CL_SUCCESS);
  std::vector<cl_device_id> ids(count);
  CL_CALL(api, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr);
  return Mapped(ids, [&](cl_device_id id) { return DeviceQuery{&api, platform, id}; });
}

}  // namespace malibench

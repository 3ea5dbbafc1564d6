// The values come from published listings, but for those marked as guesses.
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>

#include "platform/vendors/mali_profiles.h"
#include "tests/stand_in/stand_in.h"

namespace stand_in {
namespace {

// Handles are addresses in these.
std::array<char, 2> platforms;
std::array<char, 2> devices;

bool IsArm(cl_platform_id platform) {
  return reinterpret_cast<char*>(platform) != platforms.data();
}

template <typename T>
std::string Bytes(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string Text(const std::string& text) { return text + '\0'; }

std::string SettingOr(const char* name, const std::string& usual) {
  return Setting(name).empty() ? usual : Setting(name);
}

std::string Version() {
  if (Fault("new-release")) return "OpenCL 1.2 v1.r12p0-04rel0";
  return IsXu4() ? "OpenCL 1.2 v1.r9p0-05rel0" : "OpenCL 2.1 v1.g6p0-01eac0";
}

std::map<cl_device_info, std::string> Properties(bool second) {
  const bool xu4 = IsXu4();
  const malibench::MaliProfile& mali = xu4 ? malibench::kT628 : malibench::kG610;
  const auto group = static_cast<size_t>(mali.group_size.value);
  const auto image_side = static_cast<size_t>(mali.image_side.value);
  const size_t items = Fault("item-limit") ? 32 : group;
  const bool panfrost = Setting("STAND_IN_PROFILE") == "panfrost";
  const char* name = panfrost ? "Mali-T620 (Panfrost)" : xu4 ? "Mali-T628" : "Mali-LODX r0p0";
  return {
      // Every file, table and page carries the name, so no time of ours can pass for a Mali's.
      {CL_DEVICE_NAME, Text(SettingOr("STAND_IN_NAME", name) + " stand-in")},
      {CL_DEVICE_PROFILE, Text(Fault("embedded") ? "EMBEDDED_PROFILE" : "FULL_PROFILE")},
      {CL_DEVICE_VENDOR, Text("ARM")},
      {CL_DEVICE_VERSION, Text(Fault("opencl-1.1") ? "OpenCL 1.1 " : Version())},
      {CL_DRIVER_VERSION, Text(SettingOr("STAND_IN_DRIVER_VERSION", xu4 ? "1.2" : "2.1"))},
      // A Mali has cl_khr_fp16 too, which the PoCL behind this one could not honour.
      {CL_DEVICE_EXTENSIONS, Text("cl_khr_icd cl_arm_core_id cl_arm_printf")},
      {CL_DEVICE_TYPE, Bytes<cl_device_type>(CL_DEVICE_TYPE_GPU)},
      {CL_DEVICE_VENDOR_ID, Bytes<cl_uint>(xu4 ? 0x6200010 : 0xa8670000)},
      {CL_DEVICE_MAX_COMPUTE_UNITS, Bytes<cl_uint>(second     ? 2
                                                   : panfrost ? 6
                                                              : 4)},
      {CL_DEVICE_MAX_CLOCK_FREQUENCY, Bytes<cl_uint>(5)},  // As some kernels report it.
      {CL_DEVICE_ADDRESS_BITS, Bytes<cl_uint>(64)},
      {CL_DEVICE_MAX_WORK_GROUP_SIZE, Bytes(group)},
      {CL_DEVICE_MAX_WORK_ITEM_SIZES, Bytes(std::array{items, items, items})},
      {CL_DEVICE_GLOBAL_MEM_SIZE, Bytes<cl_ulong>(mali.memory_bytes.value)},
      {CL_DEVICE_MAX_MEM_ALLOC_SIZE, Bytes<cl_ulong>(mali.allocation_bytes.value)},
      {CL_DEVICE_LOCAL_MEM_SIZE, Bytes<cl_ulong>(mali.local_bytes.value)},
      {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, Bytes<cl_ulong>(mali.constant_bytes.value)},
      {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, Bytes<cl_ulong>(xu4 ? 131072 : 1048576)},
      {CL_DEVICE_HOST_UNIFIED_MEMORY, Bytes<cl_bool>(CL_TRUE)},
      {CL_DEVICE_MEM_BASE_ADDR_ALIGN, Bytes(static_cast<cl_uint>(8 * mali.alignment_bytes.value))},
      {CL_DEVICE_IMAGE_SUPPORT, Bytes<cl_bool>(Fault("no-images") ? CL_FALSE : CL_TRUE)},
      {CL_DEVICE_IMAGE2D_MAX_WIDTH, Bytes(image_side)},
      {CL_DEVICE_IMAGE2D_MAX_HEIGHT, Bytes(image_side)},
      {CL_DEVICE_PROFILING_TIMER_RESOLUTION, Bytes<size_t>(1000)},  // A guess for the XU4.
      {CL_DEVICE_AVAILABLE, Bytes<cl_bool>(CL_TRUE)},
      {CL_DEVICE_COMPILER_AVAILABLE, Bytes<cl_bool>(CL_TRUE)},
  };
}

[[gnu::constructor]] void OnLoad() { MayDie("load"); }

}  // namespace

void* RealLibrary() {
  static void* const kLibrary = [] {
    setenv("OCL_ICD_VENDORS", Setting("STAND_IN_ICD").c_str(), 1);
    return dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  }();
  return kLibrary;
}

cl_device_id RealDevice() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  REAL(clGetPlatformIDs)(1, &platform, nullptr);
  REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  return device;
}

// The fault "first-platform" puts one with no device before Arm's.
extern "C" cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* out, cl_uint* count) {
  if (Fault("no-platform")) return -1001;
  const cl_uint first = Fault("first-platform") ? 0 : 1;
  for (cl_uint i = 0; i < room && first + i < 2; ++i)
    out[i] = reinterpret_cast<cl_platform_id>(&platforms[first + i]);
  if (count != nullptr) *count = 2 - first;
  return CL_SUCCESS;
}

extern "C" cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info property, size_t room,
                                    void* out, size_t* needed) {
  const std::string name = IsArm(platform) ? "ARM Platform" : "rusticl";
  const std::string text = Text(property == CL_PLATFORM_NAME ? name : Version());
  return Reply(text.data(), text.size(), room, out, needed);
}

extern "C" cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type /*type*/, cl_uint room,
                                 cl_device_id* out, cl_uint* count) {
  if (!IsArm(platform)) {
    MayDie("first-platform");
    return CL_DEVICE_NOT_FOUND;
  }
  if (Fault("no-access")) return CL_OUT_OF_HOST_MEMORY;
  if (!IsXu4()) {
    for (FILE* stream : {stdout, stderr})
      std::fputs("arm_release_ver of this libmali is 'g6p0-01eac0'", stream);
  }
  const cl_uint all = IsXu4() ? 2 : 1;
  for (cl_uint i = 0; i < room && i < all; ++i)
    out[i] = reinterpret_cast<cl_device_id>(&devices[i]);
  if (count != nullptr) *count = all;
  return CL_SUCCESS;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_device_info property, size_t room,
                                  void* out, size_t* needed) {
  if (property == CL_DEVICE_NAME && Fault("no-name")) return CL_OUT_OF_HOST_MEMORY;
  if (property == CL_DEVICE_BUILT_IN_KERNELS) MayDie("needless-query");
  auto properties = Properties(reinterpret_cast<char*>(device) == &devices[1]);
  if (Fault("absurd-device")) {
    for (const cl_device_info zero : {CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                      CL_DEVICE_MAX_WORK_ITEM_SIZES, CL_DEVICE_MAX_MEM_ALLOC_SIZE})
      std::ranges::fill(properties[zero], '\0');
    std::ranges::fill(properties[CL_DEVICE_MEM_BASE_ADDR_ALIGN], '\xff');
    properties.erase(CL_DEVICE_AVAILABLE);
  }
  const auto found = properties.find(property);
  if (found == properties.end()) return CL_INVALID_VALUE;
  return Reply(found->second.data(), found->second.size(), room, out, needed);
}

}  // namespace stand_in

#include "platform/opencl/api.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

const char* ErrorName(cl_int code) {
  constexpr cl_int kPlatformNotFound = -1001;
#define NAME(error) \
  case error:       \
    return #error
  switch (code) {
    NAME(CL_DEVICE_NOT_FOUND);
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    NAME(CL_MEM_COPY_OVERLAP);
    NAME(CL_IMAGE_FORMAT_MISMATCH);
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_MAP_FAILURE);
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_COMPILE_PROGRAM_FAILURE);
    NAME(CL_LINKER_NOT_AVAILABLE);
    NAME(CL_LINK_PROGRAM_FAILURE);
    NAME(CL_DEVICE_PARTITION_FAILED);
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_DEVICE_TYPE);
    NAME(CL_INVALID_PLATFORM);
    NAME(CL_INVALID_DEVICE);
    NAME(CL_INVALID_CONTEXT);
    NAME(CL_INVALID_QUEUE_PROPERTIES);
    NAME(CL_INVALID_COMMAND_QUEUE);
    NAME(CL_INVALID_HOST_PTR);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    NAME(CL_INVALID_IMAGE_SIZE);
    NAME(CL_INVALID_SAMPLER);
    NAME(CL_INVALID_BINARY);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_PROGRAM);
    NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    NAME(CL_INVALID_KERNEL_NAME);
    NAME(CL_INVALID_KERNEL_DEFINITION);
    NAME(CL_INVALID_KERNEL);
    NAME(CL_INVALID_ARG_INDEX);
    NAME(CL_INVALID_ARG_VALUE);
    NAME(CL_INVALID_ARG_SIZE);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_DIMENSION);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_WORK_ITEM_SIZE);
    NAME(CL_INVALID_GLOBAL_OFFSET);
    NAME(CL_INVALID_EVENT_WAIT_LIST);
    NAME(CL_INVALID_EVENT);
    NAME(CL_INVALID_OPERATION);
    NAME(CL_INVALID_GL_OBJECT);
    NAME(CL_INVALID_BUFFER_SIZE);
    NAME(CL_INVALID_MIP_LEVEL);
    NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    NAME(CL_INVALID_PROPERTY);
    NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    NAME(CL_INVALID_COMPILER_OPTIONS);
    NAME(CL_INVALID_LINKER_OPTIONS);
    NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
    case kPlatformNotFound:
      return "CL_PLATFORM_NOT_FOUND_KHR";
    default:
      return "unknown error";
  }
#undef NAME
}

void* Find(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) throw LibraryTooOld(Format("it lacks {}, of OpenCL 1.2", name));
  return function;
}

// LD_LIBRARY_PATH and the system's own folders.
std::vector<std::filesystem::path> LibraryFolders() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
  std::vector<Dl_serinfo> storage(size.dls_size / sizeof(size) + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, storage.data()) != 0) return {};
  std::vector<std::filesystem::path> folders;
  for (const Dl_serpath& folder : std::span(&storage[0].dls_serpath[0], size.dls_cnt))
    folders.emplace_back(folder.dls_name);
  return folders;
}

}  // namespace

bool IsInstalled(const std::string& library) {
  const auto exists = [](const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::exists(file, ignored);
  };
  if (Contains(library, "/")) return exists(library);
  // This only looks the file up, in the loader's cache too, and leaves no error if it is there.
  if (dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr || dlerror() == nullptr)
    return true;
  // It passes over a file that is damaged, or is for another architecture.
  return std::ranges::any_of(LibraryFolders(),
                             [&](const auto& folder) { return exists(folder / library); });
}

OpenCl::OpenCl(const std::string& library) {
  const CallMark mark("dlopen");
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) {
    const std::string cause = dlerror();
    if (!IsInstalled(library)) throw LibraryAbsent(cause);
    throw std::runtime_error(cause);
  }
#define MALIBENCH_FIND(name) name = reinterpret_cast<decltype(name)>(Find(handle, #name));
  MALIBENCH_OPENCL_CALLS(MALIBENCH_FIND)
#undef MALIBENCH_FIND
#define MALIBENCH_FIND(name) name = reinterpret_cast<decltype(name)>(dlsym(handle, #name));
  MALIBENCH_OPENCL_EXTRA_CALLS(MALIBENCH_FIND)
#undef MALIBENCH_FIND
}

ClError::ClError(const std::string& call, cl_int code, const std::string& detail)
    : std::runtime_error(Format("{}: {} ({}){}{}", call, ErrorName(code), code,
                                detail.empty() ? "" : "\n", detail)),
      code_(code),
      // A compiler that objects to the source says where in its log. OpenCL has no other sign.
      blames_source_(code == CL_INVALID_BUILD_OPTIONS ||
                     (code == CL_BUILD_PROGRAM_FAILURE && Contains(Lower(detail), "error:"))) {}

std::string QueriedText(const std::string& bytes) {
  return std::string(Trim(std::string_view(bytes).substr(0, bytes.find('\0'))));
}

}  // namespace malibench

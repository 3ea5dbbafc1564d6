// Programs, their kernels and the kernels' arguments.
#include <cstring>

#include "base/bytes.h"
#include "intercept/handlers.h"
#include "intercept/source_files.h"

namespace malibench::intercept {
namespace {

// Before the build, whose callback may already make kernels.
void IdentifyProgram(cl_program handle, const std::string& options) {
  const auto known = Programs::All().Find(handle);
  if (!known || known->origin != BuildRecord::kSource) return;
  Program program{known->origin, known->source, "", options};
  try {
    program.files = SourceFilesOf(program.source, options);
    std::string all = options;
    for (const SourceFile& file : program.files) all += "\n" + file.hash;
    program.hash = HashOf(all);
  } catch (const std::runtime_error&) {
    program.files.clear();  // Its launches say that its source is not known.
  }
  Programs::All().Set(handle, program);
}

std::string BuildLogOf(const Driver& driver, cl_program program) {
  std::array<cl_device_id, 64> devices{};
  driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(devices),
                          static_cast<void*>(devices.data()), nullptr);
  std::string log;
  for (size_t i = 0; i < devices.size() && devices[i] != nullptr && log.empty(); ++i)
    log = AskText(driver.clGetProgramBuildInfo, program, devices[i], CL_PROGRAM_BUILD_LOG);
  return Excerpt(log, 1 << 14);
}

}  // namespace

cl_program CreateProgramWithSource(MALIBENCH_REAL(clCreateProgramWithSource), cl_context context,
                                   cl_uint count, const char** texts, const size_t* lengths,
                                   cl_int* error) {
  cl_program handle =
      Timed<Activity::kBuilding>(driver, real, context, count, texts, lengths, error);
  if (handle == nullptr) return nullptr;
  Program program{BuildRecord::kSource};
  // Some programs count the zero at the end.
  for (cl_uint i = 0; i < count; ++i)
    program.source.append(texts[i], lengths != nullptr && lengths[i] != 0
                                        ? strnlen(texts[i], lengths[i])
                                        : std::strlen(texts[i]));
  Programs::All().Set(handle, program);
  return handle;
}

cl_int BuildProgram(MALIBENCH_REAL(clBuildProgram), cl_program program, cl_uint count,
                    const cl_device_id* devices, const char* options, BuildCallback notify,
                    void* data) {
  const std::string given = options != nullptr ? options : "";
  IdentifyProgram(program, given);
  const auto known = Programs::All().Find(program);
  // A launch carries only bytes. With this, the driver tells what each argument is.
  const bool asks_types = Recorder::Captures() && known && known->origin == BuildRecord::kSource;
  const std::string with_types = given + " -cl-kernel-arg-info";
  const cl_int code =
      Timed<Activity::kBuilding>(driver, real, program, count, devices,
                                 asks_types ? with_types.c_str() : options, notify, data);
  LogBuild(driver, program, options, code);
  return code;
}

void LogBuild(const Driver& driver, cl_program program, const char* options, cl_int code) {
  if (Recorder::Get() == nullptr) return;
  const auto known = Programs::All().Find(program);
  BuildRecord build{known ? known->origin : BuildRecord::kOther};
  if (code != CL_SUCCESS) {
    build.options = options != nullptr ? options : "";
    build.failure = BuildLogOf(driver, program);
    if (build.failure->empty()) build.failure = "The driver gave the code " + std::to_string(code);
  }
  Recorder::Get()->Log({.build = build});
}

cl_int GetProgramInfo([[maybe_unused]] MALIBENCH_REAL(clGetProgramInfo), cl_program program,
                      cl_program_info what, size_t room, void* value, size_t* size) {
  if (what != CL_PROGRAM_BINARIES && what != CL_PROGRAM_BINARY_SIZES)
    return real(program, what, room, value, size);
  if (what == CL_PROGRAM_BINARIES && value != nullptr && Recorder::Get() != nullptr)
    Add(Recorder::Get()->counters->binaries_fetched);
  // Some drivers finish their work only now.
  return Timed<Activity::kBuilding>(driver, real, program, what, room, value, size);
}

cl_kernel CloneKernel(MALIBENCH_REAL(clCloneKernel), cl_kernel kernel, cl_int* error) {
  cl_kernel clone = real(kernel, error);
  if (clone != nullptr) Kernels::All().Set(clone, *KernelOf(driver, kernel));
  return clone;
}

cl_int RetainKernel(MALIBENCH_REAL(clRetainKernel), cl_kernel kernel) {
  KernelOf(driver, kernel);
  Kernels::All().AddReferences(kernel, 1);
  return real(kernel);
}

cl_int ReleaseKernel([[maybe_unused]] MALIBENCH_REAL(clReleaseKernel), cl_kernel kernel) {
  Kernels::All().AddReferences(kernel, -1);
  return real(kernel);
}

cl_int SetArgument(MALIBENCH_REAL(clSetKernelArg), cl_kernel kernel, cl_uint index, size_t size,
                   const void* value) {
  const cl_int code = real(kernel, index, size, value);
  if (code != CL_SUCCESS || !Recorder::Captures()) return code;
  const std::shared_ptr<Kernel> entry = KernelOf(driver, kernel);
  entry->arguments.resize(std::max<size_t>(entry->arguments.size(), index + 1));
  const auto* bytes = static_cast<const uint8_t*>(value);
  entry->arguments[index] = {size, {bytes, bytes != nullptr ? bytes + size : nullptr}};
  return code;
}

}  // namespace malibench::intercept

// Contexts, programs, launches and events, with a Mali's habits and the switchable faults.
#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <thread>
#include <utility>

#include "tests/stand_in/stand_in.h"
#include "tests/stand_in/timing.h"

namespace stand_in {
namespace {

using PrintfCallback = void (*)(const char*, size_t, size_t, void*);

struct Program {
  std::string options;
  bool prints = false;
};

PrintfCallback callback = nullptr;
void* callback_data = nullptr;
std::map<cl_command_queue, cl_device_id> queue_devices;
std::map<cl_program, Program> programs;
std::map<cl_kernel, std::pair<std::string, Program>> kernels;
std::map<cl_event, std::string> launches;
std::map<cl_event, Stamps> board_stamps;
cl_uint steps = 0;
std::set<cl_event> failed;
std::multiset<cl_event> retained;
bool queue_is_dead = false;

bool Holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

void Replace(std::string& text, const std::string& from, const std::string& to) {
  if (!from.empty() && Holds(text, from)) text.replace(text.find(from), from.size(), to);
}

// Midgard halves the limit as a kernel's registers pass 4 and 8. Here wide vectors stand for that.
size_t GroupLimit(cl_kernel kernel) {
  const std::string& options = kernels[kernel].second.options;
  if (!IsXu4()) return 1024;
  return Holds(options, "-DWIDTH=16") ? 64 : Holds(options, "-DWIDTH=8") ? 128 : 256;
}

// PoCL writes to stdout. Arm's driver calls back, if it can, and otherwise drops the text.
template <typename Launch>
void WithPrintf(cl_command_queue queue, const Launch& launch) {
  std::fflush(stdout);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) std::abort();
  const int original = dup(STDOUT_FILENO);
  dup2(ends[1], STDOUT_FILENO);
  launch();
  REAL(clFinish)(queue);
  dup2(original, STDOUT_FILENO);
  for (const int descriptor : {original, ends[1]}) close(descriptor);
  std::thread([&] {
    std::string piece = ".....JUNK";
    for (ssize_t count = 0; (count = read(ends[0], piece.data(), 5)) > 0;) {
      if (callback != nullptr)
        callback(piece.data(), static_cast<size_t>(count), count < 5 ? 7 : 0, callback_data);
    }
  }).join();
  close(ends[0]);
}

cl_ulong FaultyStamp(cl_ulong real, cl_ulong which, const std::string& kernel) {
  if (Fault("constant-stamps")) return which;
  if (Fault("backward-stamps")) return 4'000'000'000'000'000'000 - real;
  if (Fault("short-stamps")) return real / 42;
  // They are right for transfers, and for the kernel of the start-up test.
  if (Fault("later-short-stamps") && !kernel.empty() && kernel != "spin") return real / 40;
  if (Fault("known-stamps") && kernel == "mark")
    return std::array<cl_ulong, 4>{1000, 1100, 1300, 1700}[which];
  return real;
}

// With "work-once", only the first launch after the host wrote does anything. The others take a
// fortieth of the time. Later slices of a range go as its first did, and the start-up test is
// spared.
bool Shirks(const std::string& kernel, bool later_slice) {
  static bool shirking = false;
  if (access(Setting("STAND_IN_IDLE_AFTER").c_str(), F_OK) == 0) return true;
  if (!Fault("work-once") || kernel == "spin") return false;
  const bool fresh = std::exchange(freshly_written, false);
  if (fresh || !later_slice) shirking = !fresh;
  return shirking;
}

// Whether this process has launched more different kernels than STAND_IN_MOST_KERNELS, without the
// start-up test's.
bool IsWornOut(const std::string& kernel, const std::string& options) {
  static std::set<std::string> launched;
  const std::string most = Setting("STAND_IN_MOST_KERNELS");
  if (kernel != "spin") launched.insert(options.starts_with("-DP=") ? options : kernel);
  return !most.empty() && launched.size() > std::stoul(most);
}

void MayCrashAfterAnother(const std::string& options) {
  static bool other_has_run = false;
  if (options.empty()) return;
  other_has_run = other_has_run || options == Setting("STAND_IN_CRASHES_AFTER");
  if (other_has_run && options == Setting("STAND_IN_CRASHES")) std::abort();
}

size_t Product(const size_t* sizes, cl_uint dimensions) {
  return sizes == nullptr ? 1
                          : std::reduce(sizes, sizes + dimensions, size_t{1}, std::multiplies());
}

}  // namespace

extern "C" {

cl_context clCreateContext(const cl_context_properties* properties, cl_uint /*count*/,
                           const cl_device_id* /*devices*/,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* error) {
  if (Fault("no-context")) return Refuse<cl_context>(CL_OUT_OF_HOST_MEMORY, error);
  if (notify == nullptr && data != nullptr) return Refuse<cl_context>(CL_INVALID_VALUE, error);
  for (; properties != nullptr && properties[0] != 0; properties += 2) {
    if (properties[0] == 0x40B0)
      std::memcpy(static_cast<void*>(&callback), &properties[1], sizeof(callback));
  }
  callback_data = data;
  if (HasBoard()) StartBoard();
  cl_device_id device = RealDevice();
  return REAL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, error);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
  if (Fault("no-profiling") && properties != 0)
    return Refuse<cl_command_queue>(CL_INVALID_QUEUE_PROPERTIES, error);
  cl_command_queue queue = REAL(clCreateCommandQueue)(context, RealDevice(), properties, error);
  queue_devices[queue] = device;
  return queue;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info property, size_t room,
                             void* out, size_t* needed) {
  if (property == CL_QUEUE_DEVICE)
    return Reply(static_cast<void*>(&queue_devices[queue]), sizeof(void*), room, out, needed);
  return REAL(clGetCommandQueueInfo)(queue, property, room, out, needed);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                      cl_int* error) {
  if (IsXu4() && size > 522586112) return Refuse<cl_mem>(CL_INVALID_BUFFER_SIZE, error);
  // With "little-memory", no buffer may pass 300 KB.
  if (Fault("little-memory") && size > 300'000)
    return Refuse<cl_mem>(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);
  // Memory is "unified", yet this flag makes a second copy.
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  return REAL(clCreateBuffer)(context, flags, size, host, error);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* error) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(texts[i],
                  lengths != nullptr && lengths[i] != 0 ? lengths[i] : std::strlen(texts[i]));
  Replace(source, Setting("STAND_IN_FROM"), Setting("STAND_IN_TO"));
  if (Fault("miscompile"))
    Replace(source, "if (y % 2 == 0)", "if (OPTIMISED ? y == 0 : y % 2 == 0)");
  const char* text = source.c_str();
  cl_program program = REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, error);
  programs[program].prints = Holds(source, "printf(");
  return program;
}

cl_int clBuildProgram(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/,
                      const char* options, void (*)(cl_program, void*), void* /*data*/) {
  std::string all = programs[program].options = options != nullptr ? options : "";
  if (Holds(all, "-DWIDTH=8")) MayDie("compiler");
  // With "worn-out-compiler", builds fail with no log once a process has made many programs.
  static int builds = 0;
  if (Fault("worn-out-compiler") && ++builds > 4) return CL_BUILD_PROGRAM_FAILURE;
  if (Holds(all, "-DWIDTH=16")) MayDie("wide-compiler");
  if (Fault("narrow") && (Holds(all, "-DWIDTH=8") || Holds(all, "-DWIDTH=16")))
    return CL_OUT_OF_RESOURCES;
  if (HasBoard()) usleep(120'000);  // Long enough for a governor to drop the clock.
  if (Fault("miscompile"))
    all += Holds(all, "-cl-opt-disable") ? " -DOPTIMISED=0" : " -DOPTIMISED=1";
  return REAL(clBuildProgram)(program, 0, nullptr, all.c_str(), nullptr, nullptr);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id /*device*/,
                             cl_program_build_info property, size_t room, void* out,
                             size_t* needed) {
  return REAL(clGetProgramBuildInfo)(program, RealDevice(), property, room, out, needed);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  cl_kernel kernel = REAL(clCreateKernel)(program, name, error);
  kernels[kernel] = {name, programs[program]};
  return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  const std::string& name = kernels[kernel].first;
  if (((name == "spin" && index == 2) || (name == "chase" && index == 4)) && size == sizeof(steps))
    std::memcpy(&steps, value, size);
  return REAL(clSetKernelArg)(kernel, index, size, value);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id /*device*/,
                                cl_kernel_work_group_info property, size_t room, void* out,
                                size_t* needed) {
  if (Fault("no-kernel-answers") && property != CL_KERNEL_WORK_GROUP_SIZE) return CL_INVALID_VALUE;
  const size_t limit = Fault("no-kernel-answers") ? 0 : GroupLimit(kernel);
  if (property == CL_KERNEL_WORK_GROUP_SIZE) return Reply(&limit, sizeof(limit), room, out, needed);
  return REAL(clGetKernelWorkGroupInfo)(kernel, RealDevice(), property, room, out, needed);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint, const cl_event*, cl_event* event) {
  if (event == nullptr) {
    cl_event own = nullptr;
    const cl_int code =
        clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, nullptr, &own);
    if (code == CL_SUCCESS) clReleaseEvent(own);
    return code;
  }
  const std::string name = kernels[kernel].first;
  const size_t group = Product(local, dimensions);
  const size_t items = Product(global, dimensions);
  MayDie(name);
  MayCrashAfterAnother(kernels[kernel].second.options);
  if (IsWornOut(name, kernels[kernel].second.options)) {
    MayDie("worn-out");
    return CL_OUT_OF_RESOURCES;
  }
  // With "partial-groups", a group need not divide the range, and the driver behind chooses one.
  if (Fault("partial-groups") && items % group != 0) local = nullptr;
  // With "late-allocation", memory runs out only at a launch of many work-items.
  if (Fault("late-allocation") && items > 20'000) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  // Panfrost would take this much local memory for the stencil's tiles on four cores.
  if (Setting("STAND_IN_PROFILE") == "panfrost" && name == "tiled" &&
      items / group * 4096 * 4 > 128 << 20)
    return CL_OUT_OF_HOST_MEMORY;
  if (queue_is_dead) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  if (group > GroupLimit(kernel) || (group > 32 && Fault("refuse-5"))) return CL_OUT_OF_RESOURCES;
  if (group > 32 && Fault("refuse-54")) return CL_INVALID_WORK_GROUP_SIZE;
  if (local != nullptr && local[0] > 32 && Fault("item-limit")) return CL_INVALID_WORK_ITEM_SIZE;
  cl_int code = CL_SUCCESS;
  const bool shirks = Shirks(name, offset != nullptr && offset[dimensions - 1] > 0);
  const auto launch = [&] {
    code = shirks || Fault("skip:" + name)
               ? REAL(clEnqueueMarkerWithWaitList)(queue, 0, nullptr, event)
               : REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, 0,
                                              nullptr, event);
  };
  if (kernels[kernel].second.prints) {
    WithPrintf(queue, launch);
  } else if (HasBoard()) {
    const double cost =
        Cost({name, kernels[kernel].second.options, items, local != nullptr ? group : 0, steps}) /
        (shirks ? 40 : 1);
    const Stamps stamps = RunOnBoard(cost, [&] {
      launch();
      REAL(clFinish)(queue);
    });
    if (code == CL_SUCCESS) board_stamps[*event] = stamps;
  } else {
    launch();
  }
  launches[*event] = name;
  // With "watchdog", a work-item takes 1 us, and a job is killed after 0.25 s.
  if (Fault("watchdog")) usleep(static_cast<useconds_t>(items));
  if (Fault("late-error:" + name) || (Fault("watchdog") && items > 250'000)) {
    failed.insert(*event);
    queue_is_dead = true;
  }
  return code;
}

// With "lazy" or "sluggish", the work seems to be done only when it is waited for.
cl_int clFinish(cl_command_queue queue) {
  if (Fault("lazy") && !launches.empty()) usleep(20'000);
  if (Fault("sluggish") && !launches.empty()) usleep(500'000);
  return REAL(clFinish)(queue);
}

cl_int clGetEventInfo(cl_event event, cl_event_info property, size_t room, void* out,
                      size_t* needed) {
  const cl_int status = CL_INVALID_OPERATION;
  if (failed.contains(event)) return Reply(&status, sizeof(status), room, out, needed);
  return REAL(clGetEventInfo)(event, property, room, out, needed);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info property, size_t room, void* out,
                               size_t* needed) {
  MayDie("stamps");
  if (Fault("unwritten-stamps")) return CL_SUCCESS;
  const std::string kernel = launches.contains(event) ? launches[event] : "";
  cl_ulong stamp = 0;
  cl_int code = REAL(clGetEventProfilingInfo)(event, property, sizeof(stamp), &stamp, nullptr);
  const cl_uint which = property - CL_PROFILING_COMMAND_QUEUED;
  if (board_stamps.contains(event)) stamp = board_stamps[event].at(which);
  stamp = FaultyStamp(stamp, which, kernel);
  if (Fault("junk-stamps:" + kernel)) {
    stamp = property == CL_PROFILING_COMMAND_END ? 34359738377 : 13079693137503322112U;
    code = CL_OUT_OF_RESOURCES;
  }
  Reply(&stamp, sizeof(stamp), room, out, needed);
  return code;
}

cl_int clRetainEvent(cl_event event) {
  retained.insert(event);
  return CL_SUCCESS;
}

cl_int clReleaseEvent(cl_event event) {
  if (!retained.extract(event).empty()) return CL_SUCCESS;
  launches.erase(event);
  board_stamps.erase(event);
  return REAL(clReleaseEvent)(event);
}

}  // extern "C"
}  // namespace stand_in

// A user's program, for profile, capture and apply: program SCENARIO [KEY=VALUE...]
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <fstream>
#include <future>
#include <map>
#include <sstream>
#include <thread>
#include <utility>

#include "tests/programs/opencl.h"

namespace {

std::map<std::string, std::string> settings = {
    {"source", "k.cl"}, {"kernels", "twice"}, {"items", "1500"}, {"rows", "1"},
    {"group", "0"},     {"repeats", "1"},     {"threads", "4"}};

size_t Number(const char* key) { return std::stoul(settings[key]); }

std::string Source() {
  std::stringstream source;
  source << std::ifstream(settings["source"]).rdbuf();
  return source.str();
}

constexpr const char* kAddOne =
    "kernel void add_one(global float* all) { all[get_global_id(0)] += 1; }";

cl_program FromBinary(const OpenCl& cl, cl_program built) {
  size_t size = 0;
  CL(clGetProgramInfo)(built, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
  std::vector<unsigned char> binary(size);
  const unsigned char* bytes = binary.data();
  CL(clGetProgramInfo)(built, CL_PROGRAM_BINARIES, sizeof(bytes), static_cast<void*>(&bytes),
                       nullptr);
  cl_program program =
      CL(clCreateProgramWithBinary)(cl.context, 1, &cl.device, &size, &bytes, nullptr, nullptr);
  Require(CL(clBuildProgram)(program, 1, &cl.device, nullptr, nullptr, nullptr));
  return program;
}

// Each of the source's kernels reads what the last one wrote.
void Chain() {
  const OpenCl cl;
  cl_program program = cl.Build(Source(), settings["options"].c_str());
  if (settings.contains("binary")) program = FromBinary(cl, program);
  std::vector<size_t> range = {Number("items")};
  if (Number("rows") > 1) range.push_back(Number("rows"));
  const size_t count = Number("items") * Number("rows");
  std::vector<cl_kernel> kernels;
  cl_mem in = cl.Numbers(count);
  std::istringstream names(settings["kernels"]);
  for (std::string name; std::getline(names, name, ',');) {
    cl_mem out = cl.Numbers(count);
    kernels.push_back(KernelWith(program, name, std::exchange(in, out), out));
  }
  const std::vector<size_t> group(Number("group") > 0 ? range.size() : 0, Number("group"));
  for (size_t i = 0; i < Number("repeats"); ++i) {
    for (cl_kernel kernel : kernels) Launch(cl.queue, kernel, range, group);
    if (settings.contains("waits")) CL(clFinish)(cl.queue);
  }
  cl.PrintSum(in, count);
  if (settings.contains("crashes")) std::abort();
  if (settings.contains("exit")) std::exit(static_cast<int>(Number("exit")));
}

// One kernel with other weights each time. With "late", each set is made just before its launch.
void Layers() {
  const OpenCl cl;
  cl_program program = cl.Build(Source());
  cl_mem all = cl.Numbers(1000);
  std::vector<cl_mem> weights;
  for (size_t i = 0; i < 3; ++i) {
    while (weights.size() < (settings.contains("late") ? i + 1 : 3))
      weights.push_back(cl.Numbers(1000));
    Launch(cl.queue, KernelWith(program, "layer", weights[i], all), {1000});
  }
  Launch(cl.queue, KernelWith(program, "next", all, weights[0]), {1000});
  cl.PrintSum(weights[0], 1000);
}

void Threads() {
  const OpenCl cl;
  cl_program program = cl.Build(kAddOne);
  std::vector<cl_mem> buffers;
  std::vector<std::thread> threads;
  for (size_t i = 0; i < Number("threads"); ++i) {
    threads.emplace_back([&, buffer = buffers.emplace_back(cl.Numbers(1000))] {
      cl_command_queue queue = cl.NewQueue();
      for (size_t launch = 0; launch < Number("repeats"); ++launch) {
        cl_kernel kernel = KernelWith(program, "add_one", buffer);
        Launch(queue, kernel, {1000});
        CL(clReleaseKernel)(kernel);
      }
      CL(clFinish)(queue);
      CL(clReleaseCommandQueue)(queue);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (cl_mem buffer : buffers) cl.PrintSum(buffer, 1000);
}

// One launch waits for this very thread, another for it on a second queue, and a callback makes a
// third.
void Events() {
  const OpenCl cl;
  cl_mem buffer = cl.Numbers(1000);
  struct Later {
    cl_command_queue queue;
    cl_kernel kernel;
    std::promise<void> launched;
  } later{cl.queue, KernelWith(cl.Build(kAddOne), "add_one", buffer)};
  cl_event gate = CL(clCreateUserEvent)(cl.context, nullptr);
  cl_event first = nullptr;
  cl_event second = nullptr;
  cl_command_queue other = cl.NewQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  Launch(cl.queue, later.kernel, {100}, {}, gate, &first);
  CL(clSetUserEventStatus)(gate, CL_COMPLETE);
  Launch(other, later.kernel, {200}, {}, first, &second);
  CL(clWaitForEvents)(1, &second);
  const auto on_completion = [](cl_event /*event*/, cl_int /*status*/, void* data) {
    auto* own = static_cast<Later*>(data);
    Launch(own->queue, own->kernel, {300});
    own->launched.set_value();
  };
  CL(clSetEventCallback)(second, CL_COMPLETE, on_completion, &later);
  later.launched.get_future().wait();
  cl.PrintSum(buffer, 1000);
}

// One child only exits, with launches under way, and one is this program again.
void Children() {
  const OpenCl cl;
  cl_mem buffer = cl.Numbers(1000);
  cl_kernel kernel = KernelWith(cl.Build(kAddOne), "add_one", buffer);
  for (const bool executes : {false, true}) {
    Launch(cl.queue, kernel, {1000});
    const pid_t child = fork();
    if (child == 0) {
      if (executes) execl("/proc/self/exe", "program", "chain", "repeats=3", nullptr);
      _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);  // The driver may have a linker running too.
    Require(status);
  }
  cl.PrintSum(buffer, 1000);
}

// Every kind of argument that makes a capture hard.
void Arguments() {
  const OpenCl cl;
  cl_program program = cl.Build(R"(
    typedef struct { int count; float scale; } Scaling;
    kernel void parts(global const float* a, global const float* b, global float* out) {
      out[get_global_id(0)] = a[get_global_id(0)] + 2 * b[get_global_id(0)];
    }
    kernel void by_value(global float* out, Scaling scaling, float2 pair, global float* none) {
      if (none == 0 && get_global_id(0) < scaling.count) out[get_global_id(0)] = scaling.scale * pair.y;
    }
    kernel void reverse(global const float* in, global float* out, local float* tile) {
      tile[get_local_id(0)] = in[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
    }
    kernel void draw(write_only image2d_t image) {
      const int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(image, at, (float4)(at.x, at.y, 3, 4));
    }
    kernel void look(read_only image2d_t image, sampler_t sampler, global float* out) {
      out[get_global_id(0)] = read_imagef(image, sampler, (int2)(get_global_id(0), 2)).x + 1;
    }
    kernel void idle(global float* out) {})");
  cl_mem pool = cl.Numbers(8192);
  const auto part = [&](size_t first, size_t count) {
    const cl_buffer_region region{first * sizeof(float), count * sizeof(float)};
    return CL(clCreateSubBuffer)(pool, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  };
  cl_mem hidden = cl.Numbers(1024, CL_MEM_HOST_NO_ACCESS);
  cl_mem out = cl.Numbers(1024);
  Launch(cl.queue, KernelWith(program, "parts", part(0, 2048), part(1024, 1024), part(4096, 1024)),
         {1024});
  Launch(cl.queue, KernelWith(program, "parts", hidden, hidden, hidden), {1000});
  const struct {
    cl_int count;
    cl_float scale;
  } scaling{500, 0.1F};
  Launch(cl.queue, KernelWith(program, "by_value", out, scaling, cl_float2{{1, 7}}, cl_mem{}),
         {1024});
  Launch(cl.queue, KernelWith(program, "reverse", hidden, out, LocalBytes{64}), {1024}, {16});
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 24, 6};
  cl_mem image = CL(clCreateImage)(cl.context, 0, &format, &shape, nullptr, nullptr);
  cl_sampler sampler = CL(clCreateSampler)(cl.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                           CL_FILTER_NEAREST, nullptr);
  Launch(cl.queue, KernelWith(program, "draw", image), {24, 6});
  Launch(cl.queue, KernelWith(program, "look", image, sampler, out), {30});
  Launch(cl.queue, KernelWith(program, "idle", out), {8});
  cl.PrintSum(pool, 8192);
  cl.PrintSum(out, 1024);
}

// Launches the source's kernel `with_value(in, out, value)` with each of `values`. It may warm up
// on zeros.
void Values() {
  const OpenCl cl;
  const size_t count = Number("items");
  cl_program program = cl.Build(Source());
  cl_mem in = cl.Numbers(count);
  cl_mem out = cl.Numbers(count);
  std::vector<float> zeros(count);
  cl_mem idle = CL(clCreateBuffer)(cl.context, CL_MEM_COPY_HOST_PTR, count * sizeof(float),
                                   zeros.data(), nullptr);
  if (settings.contains("warms"))
    Launch(cl.queue, KernelWith(program, "with_value", idle, out, 0), {count});
  std::istringstream values(settings["values"]);
  for (std::string value; std::getline(values, value, ',');)
    Launch(cl.queue, KernelWith(program, "with_value", in, out, std::stoi(value)), {count});
  cl.PrintSum(out, count);
}

// What a launch costs the host. With `events`, it asks for each one's time, as a profiler must.
void Launches() {
  const OpenCl cl;
  const bool has_events = settings.contains("events");
  cl_command_queue queue = cl.NewQueue(has_events ? CL_QUEUE_PROFILING_ENABLE : 0);
  cl_kernel kernel = KernelWith(cl.Build(kAddOne), "add_one", cl.Numbers(32));
  const std::vector<size_t> range = {32};
  std::array<cl_event, 100> events{};
  auto start = std::chrono::steady_clock::now();
  for (size_t done = events.size(); done <= Number("repeats"); done += events.size()) {
    for (cl_event& event : events)
      Launch(queue, kernel, range, {}, nullptr, has_events ? &event : nullptr);
    CL(clFinish)(queue);
    for (size_t i = 0; has_events && i < events.size(); ++i) {
      cl_ulong stamp = 0;
      for (const cl_profiling_info which : {CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END})
        CL(clGetEventProfilingInfo)(events[i], which, sizeof(stamp), &stamp, nullptr);
      CL(clReleaseEvent)(events[i]);
    }
    if (done % (Number("repeats") / 10) != 0) continue;
    const auto now = std::chrono::steady_clock::now();
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    std::printf("%zu launches, %.3f us each, %zu KiB\n", done,
                std::chrono::duration<double, std::micro>(now - std::exchange(start, now)).count() *
                    10 / static_cast<double>(Number("repeats")),
                pages * static_cast<size_t>(getpagesize()) / 1024);
  }
}

// These two get no further than to look.
void Platforms() {
  std::array<cl_platform_id, 4> platforms{};
  Require(CL(clGetPlatformIDs)(platforms.size(), platforms.data(), nullptr));
}
void Devices() { const OpenCl cl; }

}  // namespace

int main(int count, char** words) {
  for (int i = 2; i < count; ++i) {
    const std::string word = words[i];
    settings[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  const std::map<std::string, void (*)()> scenarios = {
      {"chain", Chain},       {"values", Values},       {"threads", Threads},   {"events", Events},
      {"children", Children}, {"arguments", Arguments}, {"launches", Launches}, {"layers", Layers},
      {"devices", Devices},   {"platforms", Platforms}};
  scenarios.find(words[1])->second();
}

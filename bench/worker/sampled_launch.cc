#include "bench/worker/sampled_launch.h"

#include <fcntl.h>

#include <cstring>
#include <numeric>

#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "bench/execute/binding.h"
#include "bench/execute/exact_launcher.h"
#include "bench/worker/group_sample.h"
#include "manifest/source/line_numbers.h"

namespace malibench {
namespace {

// An optimiser drops accesses and merges lines. A vector of three must not be stored with an unset
// fourth lane.
constexpr const char* kSampleOptions = " -cl-opt-disable -fpreserve-vec3-type";

std::span<std::byte> BytesIn(std::string& text) { return std::as_writable_bytes(std::span(text)); }

}  // namespace

std::string ArraysBefore(Device& device, const Case& bench_case, const LaunchAddress& address) {
  const Plan plan = bench_case.plan({});
  ArrayPool pool;
  DeviceArrays arrays(device, plan, pool);
  std::vector<std::string> warnings;
  ExactLauncher launcher(device, plan, "", arrays, warnings);
  const BoundPass pass = launcher.Bind(address.config);
  arrays.Adopt(pass.layout);
  arrays.Reset(pass.layout->arrays);
  {
    Batch batch(device);
    launcher.Enqueue(batch, std::span(pass.launches).first(address.launch), ExactLauncher::kOnEach);
    batch.Wait();
    batch.Check();
  }
  const BoundLaunch& next = pass.launches.at(address.launch);
  std::string all;
  for (const Array& array : ArraysWrittenBy({*next.kernel})) {
    pass.layout->InStep(next.step).at(array)->Read(
        [&](uint64_t /*offset*/, std::span<std::byte> piece) {
          all.append(reinterpret_cast<const char*>(piece.data()), piece.size());
        });
  }
  return all;
}

SampledLaunch::SampledLaunch(Device& device, const Case& bench_case,
                             const PrepareSampleRequest& request)
    : device_(device),
      plan_(bench_case.plan({})),
      launch_(plan_.LaunchesAt(request.address.config).at(request.address.launch)),
      config_(request.address.config),
      range_(WithGroup(launch_.kernel->range(launch_.values))) {
  if (!range_.IsWholeGroups()) throw Unsupported("it launches no part of a group");
  Build({0});
  arguments_ = ArgumentsOf(*launch_.kernel, launch_.values,
                           [&](const ArrayUse& use) { return HandleFor(use, request); });
  layout_.groups = Volume(range_.Groups());
  FindAddresses();
}

const BuiltKernel& SampledLaunch::Build(const std::vector<uint64_t>& places) {
  const Program& program = launch_.kernel->program;
  const std::string source = SamplePrelude(range_, places) + *program.source;
  try {
    return device_.Build(source, program.options(config_) + kSampleOptions, launch_.kernel->name);
  } catch (const BuildError& error) {
    throw std::runtime_error(manifest::WithUsersLines(error.what(), source));
  }
}

View SampledLaunch::PartFor(const ArrayUse& use) const {
  const View whole{0, use.array->BytesAt(config_)};
  if (!use.view) return whole;
  for (const Argument& argument : launch_.kernel->arguments) {
    const auto* other = std::get_if<ArrayUse>(&argument);
    if (other != nullptr && other != &use && other->array == use.array &&
        use.view->Overlaps(other->view.value_or(whole)))
      return whole;
  }
  return {use.view->offset, use.view->bytes};
}

cl_mem SampledLaunch::HandleFor(const ArrayUse& use, const PrepareSampleRequest& request) {
  const ArraySpec& array = *use.array;
  const View part = PartFor(use);
  Buffer* buffer = FindBy(buffers_, true, [&](const Buffer& one) {
    return one.array == use.array && one.part.offset == part.offset;
  });
  if (buffer == nullptr) {
    const bool may_be_cut = array.storage == Storage::kBuffer && !use.view;
    const uint64_t bytes =
        may_be_cut ? std::min(part.bytes, request.most_bytes.value_or(part.bytes)) : part.bytes;
    const uint64_t padding = bytes == part.bytes ? array.read_padding * BytesOf(array.type) : 0;
    buffer = &buffers_.emplace_back(Buffer{use.array, {part.offset, bytes}});
    buffer->start = StartOf(*buffer, request.arrays_file);
    if (!buffer->start.empty()) buffer->start.resize(static_cast<size_t>(bytes + padding));
    buffer->memory =
        std::make_unique<Memory>(device_, array.storage, bytes + padding, array.image_width,
                                 array.pixel, Memory::kNone, array.image_height);
    if (array.storage == Storage::kBuffer)
      layout_.buffers.push_back({array.name, 0, BytesOf(array.type), part.bytes, bytes + padding,
                                 part.bytes < array.BytesAt(config_)});
  }
  if (!use.view) return buffer->memory->handle();
  View view = *use.view;
  view.offset -= part.offset;
  return view.offset == 0 && !view.pixel ? buffer->memory->handle() : buffer->memory->ViewOf(view);
}

std::string SampledLaunch::StartOf(const Buffer& buffer, const std::string& arrays_file) const {
  const ArraySpec& array = *buffer.array;
  const std::vector<Array> writable = ArraysWrittenBy({*launch_.kernel});
  if (arrays_file.empty() || !Has(writable, buffer.array)) {
    if (!array.initial) return "";
    std::string bytes(static_cast<size_t>(buffer.part.bytes), '\0');
    InBlocks(array, array.initial)(buffer.part.offset, BytesIn(bytes));
    return bytes;
  }
  uint64_t offset = buffer.part.offset;
  for (size_t i = 0; writable[i] != buffer.array; ++i) offset += writable[i]->BytesAt(config_);
  const Descriptor file(open(arrays_file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes = ReadAt(file.get(), offset, buffer.part.bytes);
  if (bytes.size() != buffer.part.bytes)
    throw std::runtime_error("its arrays did not arrive whole");
  // Oclgrind can take a whole buffer to be unset, but not a part of one.
  const bool is_unset =
      !array.initial && !IsCommonValue(array.type, Poison::kFirst) &&
      bytes.find_first_not_of(static_cast<char>(kPoisonByte)) == std::string::npos;
  return is_unset ? "" : bytes;
}

// A fault is reported by its address, which only a kernel can tell.
void SampledLaunch::FindAddresses() {
  if (layout_.buffers.empty()) return;
  Memory addresses(device_, Storage::kBuffer, layout_.buffers.size() * sizeof(uint64_t), 0, {},
                   Memory::kNone);
  std::vector<KernelArgument> arguments = {addresses.handle()};
  std::string parameters;
  std::string body;
  for (const Buffer& buffer : buffers_) {
    if (buffer.array->storage != Storage::kBuffer) continue;
    parameters += Format(", global char* p{}", arguments.size());
    body += Format("out[{}] = (ulong)p{};", arguments.size() - 1, arguments.size());
    arguments.emplace_back(buffer.memory->handle());
  }
  Batch batch(device_);
  batch.Launch(
      device_.Build(Format("kernel void where(global ulong* out{}) {{ {} }}", parameters, body), "",
                    "where"),
      arguments, Range());
  batch.Wait();
  addresses.Read([&](uint64_t /*offset*/, std::span<std::byte> piece) {
    for (size_t i = 0; i < layout_.buffers.size(); ++i)
      layout_.buffers[i].address = BitsIn(piece, Element::kUlong, i);
  });
}

void SampledLaunch::Run(const RunSampleRequest& request) {
  for (Buffer& buffer : buffers_) {
    if (!buffer.start.empty()) buffer.memory->WriteAtOnce(BytesIn(buffer.start));
  }
  std::vector<uint64_t> places(static_cast<size_t>(request.groups));
  std::iota(places.begin(), places.end(), 0);
  if (!request.in_order) places = GroupsThatMatter(range_.Groups(), request.groups);
  Batch batch(device_);
  batch.Launch(Build(places), arguments_, SampleRange(range_, places.size()));
  batch.Wait();
}

}  // namespace malibench

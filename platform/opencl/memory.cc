#include "platform/opencl/memory.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <future>
#include <numeric>

#include "base/error.h"
#include "base/format.h"
#include "base/parallel.h"
#include "platform/opencl/image.h"

namespace malibench {
namespace {

constexpr size_t kPageBytes = 4096;

void RequireMaps(const Device& device) {
  if (!device.profile().behaviour.maps)
    throw Unsupported("it needs a map, which the quirk no-maps forbids");
}

std::byte ByteOf(uint64_t pattern, uint64_t offset) {
  return static_cast<std::byte>(pattern >> (offset % 8 * 8) & 0xff);
}

// It never reads the piece, which may be mapped without a cache.
void FillWith(uint64_t pattern, uint64_t offset, std::span<std::byte> piece) {
  if (pattern == std::rotl(pattern, 8)) {
    std::memset(piece.data(), static_cast<uint8_t>(pattern), piece.size());
    return;
  }
  std::array<std::byte, 4096> block{};
  for (std::byte& byte : block) byte = ByteOf(pattern, offset++);
  for (size_t at = 0; at < piece.size(); at += block.size())
    std::memcpy(&piece[at], block.data(), std::min(block.size(), piece.size() - at));
}

// Drivers differ in what they call it.
[[noreturn]] void RethrowAllocation(const ClError& error) {
  const cl_int code = error.code();
  if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
      code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE ||
      code == CL_INVALID_IMAGE_SIZE)
    throw NoRoom(error);
  throw error;
}

}  // namespace

uint64_t GuardBytes(const DeviceInfo& device) {
  return std::max<uint64_t>(kPageBytes, device.alignment_bytes);
}

void WithMapped(Device& device, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
                const std::function<void(std::span<std::byte>)>& use) {
  const OpenCl& api = device.api();
  RequireMaps(device);
  void* mapped = CL_CREATE(api, clEnqueueMapBuffer, device.queue(), buffer, CL_TRUE, flags, offset,
                           size, 0, nullptr, nullptr);
  std::exception_ptr failure;
  try {
    use({static_cast<std::byte*>(mapped), size});
  } catch (...) {
    failure = std::current_exception();
  }
  CL_CALL(api, clEnqueueUnmapMemObject, device.queue(), buffer, mapped, 0, nullptr, nullptr);
  if (failure) std::rethrow_exception(failure);
}

Memory::Memory(Device& device, Storage storage, uint64_t bytes, uint32_t image_width, Pixel pixel,
               Guards guards, uint32_t image_height)
    : device_(device),
      storage_(storage),
      pixel_(pixel),
      bytes_(static_cast<size_t>(bytes)),
      guard_(guards != kNone && storage == Storage::kBuffer ? GuardBytes(device.profile().info)
                                                            : 0),
      slice_rows_(image_height),
      mapped_(storage == Storage::kBuffer ? device.profile().behaviour.zero_copy
                                          : storage != Storage::kImage) {
  try {
    if (storage == Storage::kImage) {
      CreateImage(image_width);
    } else if (storage == Storage::kPinned) {
      Pin();
    } else {
      CreateBuffer(guards);
    }
  } catch (const ClError& error) {
    RethrowAllocation(error);
  }
}

void Memory::CreateBuffer(Guards guards) {
  if (storage_ == Storage::kHostMemory || storage_ == Storage::kUseHostPtr) {
    host_ = {static_cast<std::byte*>(std::aligned_alloc(kPageBytes, RoundUp(bytes_, kPageBytes))),
             [](std::byte* start) { std::free(start); }};
    if (!host_) throw ClError("aligned_alloc", CL_OUT_OF_HOST_MEMORY);
    if (storage_ == Storage::kHostMemory) return;
  }
  const cl_mem_flags where = host_ ? CL_MEM_USE_HOST_PTR : mapped_ ? CL_MEM_ALLOC_HOST_PTR : 0;
  whole_.reset(CL_CREATE(device_.api(), clCreateBuffer, device_.context(),
                         CL_MEM_READ_WRITE | where, bytes_ + 2 * guard_, host_.get()));
  mapped_ = mapped_ && device_.profile().behaviour.maps;
  if (guard_ == 0 || guards == kAfter || !device_.profile().behaviour.sub_buffers) return;
  // Without a sub-buffer the array starts where the buffer does, and both guards follow it.
  const cl_buffer_region region{guard_, bytes_};
  cl_int code = CL_SUCCESS;
  cl_mem part = CL_TRY(device_.api(), clCreateSubBuffer, whole_.get(), CL_MEM_READ_WRITE,
                       CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
  if (code == CL_SUCCESS) part_.reset(part);
}

// The buffer is only a way to get the pages, so it belongs to them and no command ever sees it.
void Memory::Pin() {
  RequireMaps(device_);
  const OpenCl& api = device_.api();
  const std::shared_ptr<std::remove_pointer_t<cl_mem>> buffer(
      CL_CREATE(api, clCreateBuffer, device_.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                bytes_, nullptr),
      api.clReleaseMemObject);
  void* mapped = CL_CREATE(api, clEnqueueMapBuffer, device_.queue(), buffer.get(), CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, bytes_, 0, nullptr, nullptr);
  host_ = {static_cast<std::byte*>(mapped),
           [&api, buffer, queue = device_.queue()](std::byte* start) {
             api.clEnqueueUnmapMemObject(queue, buffer.get(), start, 0, nullptr, nullptr);
             api.clFinish(queue);
           }};
}

void Memory::CreateImage(uint32_t width) {
  row_bytes_ = size_t{width} * pixel_.bytes();
  const size_t rows = bytes_ / row_bytes_;
  whole_.reset(slice_rows_ == 0
                   ? NewImage(device_, pixel_, {width, rows})
                   : NewImage(device_, pixel_, {width, slice_rows_, rows / slice_rows_}));
}

cl_mem Memory::CreateSubBuffer(const View& view) const {
  const uint64_t alignment = std::max<uint64_t>(1, device_.profile().info.alignment_bytes);
  if (view.offset % alignment != 0)
    throw Unsupported(
        Format("a view starts {} bytes into its buffer, and this device needs a multiple of {}",
               view.offset, alignment));
  if (!device_.profile().behaviour.sub_buffers)
    throw Unsupported("a view needs a sub-buffer, which the quirk no-sub-buffers forbids");
  const cl_buffer_region region{guard_bytes() + static_cast<size_t>(view.offset),
                                static_cast<size_t>(view.bytes)};
  return CL_CREATE(device_.api(), clCreateSubBuffer, whole_.get(), CL_MEM_READ_WRITE,
                   CL_BUFFER_CREATE_TYPE_REGION, &region);
}

cl_mem Memory::ViewOf(const View& view) {
  if (!view.pixel && view.bytes == bytes_) return handle();
  if (const auto known = views_.find(view); known != views_.end()) return known->second.get();
  cl_mem made = nullptr;
  if (view.pixel) {
    const auto pixels = static_cast<size_t>(view.bytes / view.pixel->bytes());
    made = NewImage(device_, *view.pixel,
                    view.image_width == 0
                        ? std::vector{pixels}
                        : std::vector<size_t>{view.image_width, pixels / view.image_width},
                    view.offset == 0 ? handle() : ViewOf({view.offset, view.bytes}));
  } else {
    made = CreateSubBuffer(view);
  }
  views_.emplace(view, Owned<cl_mem>(made, device_.api().clReleaseMemObject));
  return made;
}

void Memory::Stage(bool writing, size_t offset, std::span<std::byte> piece) {
  const OpenCl& api = device_.api();
  if (storage_ == Storage::kImage) {
    const size_t height = slice_rows_ > 0 ? slice_rows_ : SIZE_MAX;
    for (size_t row = offset / row_bytes_; !piece.empty();) {
      const size_t rows = std::min(piece.size() / row_bytes_, height - row % height);
      const std::array<size_t, 3> origin{0, row % height, row / height};
      const std::array<size_t, 3> region{row_bytes_ / pixel_.bytes(), rows, 1};
      if (writing) {
        CL_CALL(api, clEnqueueWriteImage, device_.queue(), whole_.get(), CL_TRUE, origin.data(),
                region.data(), 0, 0, piece.data(), 0, nullptr, nullptr);
      } else {
        CL_CALL(api, clEnqueueReadImage, device_.queue(), whole_.get(), CL_TRUE, origin.data(),
                region.data(), 0, 0, piece.data(), 0, nullptr, nullptr);
      }
      row += rows;
      piece = piece.subspan(rows * row_bytes_);
    }
  } else if (writing) {
    CL_CALL(api, clEnqueueWriteBuffer, device_.queue(), whole_.get(), CL_TRUE, offset, piece.size(),
            piece.data(), 0, nullptr, nullptr);
  } else {
    CL_CALL(api, clEnqueueReadBuffer, device_.queue(), whole_.get(), CL_TRUE, offset, piece.size(),
            piece.data(), 0, nullptr, nullptr);
  }
}

// While one piece crosses the bus, the host makes the next or inspects the last. Only this thread
// calls the driver.
void Memory::VisitStaged(bool writing, size_t offset, size_t size, const Visitor& visitor) {
  const std::span<std::byte> staging = device_.Staging();
  const size_t step = staging.size() / 2 / row_bytes_ * row_bytes_;
  const auto pieces = static_cast<size_t>(DivideUp(size, step));
  const auto piece = [&](size_t i) {
    return staging.subspan(i % 2 * step, std::min(step, size - i * step));
  };
  KeptThreads threads;
  const auto visit = [&](size_t i) { threads.LendTo([&] { visitor(i * step, piece(i)); }); };
  if (writing) visit(0);
  for (size_t i = 0; i < pieces; ++i) {
    std::future<void> host;
    if (writing ? i + 1 < pieces : i > 0)
      host = std::async(std::launch::async, visit, writing ? i + 1 : i - 1);
    Stage(writing, offset + i * step, piece(i));
    if (host.valid()) host.get();
  }
  if (!writing) visit(pieces - 1);
}

void Memory::Visit(bool writing, size_t offset, size_t size, const Visitor& visitor) {
  if (!whole_) {
    visitor(0, {host_.get(), size});
    return;
  }
  bool visited = false;
  try {
    if (mapped_) {
      WithMapped(device_, whole_.get(), writing ? CL_MAP_WRITE : CL_MAP_READ, offset, size,
                 [&](std::span<std::byte> all) {
                   visited = true;
                   visitor(0, all);
                 });
    }
  } catch (const ClError&) {
    if (visited) throw;
    mapped_ = false;
  }
  if (!visited) VisitStaged(writing, offset, size, visitor);
  CL_CALL(device_.api(), clFinish, device_.queue());
}

void Memory::Write(const Visitor& make) { Visit(true, guard_bytes(), bytes_, make); }

void Memory::Read(const Visitor& inspect) { Visit(false, guard_bytes(), bytes_, inspect); }

void Memory::Fill(uint64_t pattern) {
  const size_t size = bytes_ + 2 * guard_;
  guard_pattern_ = pattern;
  // Drivers are quickest with a pattern of four bytes.
  const size_t period = pattern != std::rotl(pattern, 32) ? 8 : std::gcd<size_t>(size, 4);
  if (whole_ && !mapped_ && storage_ != Storage::kImage && device_.profile().behaviour.fills &&
      CL_TRY(device_.api(), clEnqueueFillBuffer, device_.queue(), whole_.get(), &pattern, period, 0,
             size, 0, nullptr, nullptr) == CL_SUCCESS) {
    CL_CALL(device_.api(), clFinish, device_.queue());
    return;
  }
  Visit(true, 0, size, std::bind_front(FillWith, pattern));
}

std::vector<size_t> Memory::GuardOffsets() const {
  if (guard_ == 0) return {};
  return {part_ ? 0 : bytes_, guard_ + bytes_};
}

void Memory::FillGuards(uint64_t pattern) {
  guard_pattern_ = pattern;
  for (const size_t start : GuardOffsets())
    Visit(true, start, guard_, std::bind_front(FillWith, pattern));
}

std::optional<int64_t> Memory::DamagedGuard() {
  std::optional<int64_t> damaged;
  for (const size_t start : GuardOffsets()) {
    Visit(false, start, guard_, [&](uint64_t offset, std::span<std::byte> piece) {
      for (size_t at = 0; at < piece.size() && !damaged; ++at) {
        if (piece[at] != ByteOf(guard_pattern_, offset + at))
          damaged = static_cast<int64_t>(start + offset + at) - static_cast<int64_t>(guard_bytes());
      }
    });
  }
  return damaged;
}

}  // namespace malibench

#include "platform/opencl/memory.h"

#include <array>
#include <cstring>
#include <future>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

constexpr size_t kPageBytes = 4096;

}  // namespace

uint64_t GuardBytes(const DeviceInfo& device) {
  return std::max<uint64_t>(kPageBytes, device.alignment_bytes);
}

void WithMapped(Device& device, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
                const std::function<void(std::span<std::byte>)>& use) {
  const OpenCl& api = device.api();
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
               bool guarded)
    : device_(device),
      storage_(storage),
      pixel_(pixel),
      bytes_(static_cast<size_t>(bytes)),
      guard_(guarded && storage == Storage::kBuffer ? GuardBytes(device.profile().info) : 0),
      mapped_(storage == Storage::kBuffer ? device.profile().behaviour.zero_copy
                                          : storage != Storage::kImage) {
  if (storage == Storage::kImage) {
    CreateImage(image_width);
    return;
  }
  if (storage == Storage::kHostMemory || storage == Storage::kUseHostPtr) {
    host_.reset(
        static_cast<std::byte*>(std::aligned_alloc(kPageBytes, RoundUp(bytes, kPageBytes))));
    if (!host_) throw std::bad_alloc();
    if (storage == Storage::kHostMemory) return;
  }
  const cl_mem_flags where = host_ ? CL_MEM_USE_HOST_PTR : mapped_ ? CL_MEM_ALLOC_HOST_PTR : 0;
  whole_.reset(CL_CREATE(device.api(), clCreateBuffer, device.context(), CL_MEM_READ_WRITE | where,
                         bytes_ + 2 * guard_, host_.get()));
  if (guard_ == 0) return;
  const cl_buffer_region region{guard_, bytes_};
  part_.reset(CL_CREATE(device.api(), clCreateSubBuffer, whole_.get(), CL_MEM_READ_WRITE,
                        CL_BUFFER_CREATE_TYPE_REGION, &region));
}

void Memory::CreateImage(uint32_t width) {
  const DeviceInfo& info = device_.profile().info;
  row_bytes_ = size_t{width} * pixel_.bytes();
  const size_t height = bytes_ / row_bytes_;
  if (info.max_image_width == 0) throw Unsupported("the device has no images");
  if (width > info.max_image_width || height > info.max_image_height) {
    throw Unsupported(Format("an image of {}x{} passes the device's limit of {}x{}", width, height,
                             info.max_image_width, info.max_image_height));
  }
  constexpr std::array<cl_channel_type, 6> kChannels = {
      CL_UNSIGNED_INT32, CL_SIGNED_INT32, CL_FLOAT, CL_HALF_FLOAT, CL_UNORM_INT8, CL_UNSIGNED_INT8};
  const cl_image_format format{static_cast<cl_channel_order>(pixel_.channels == 4 ? CL_RGBA : CL_R),
                               kChannels.at(pixel_.channel)};
  cl_image_desc description{};
  description.image_type = CL_MEM_OBJECT_IMAGE2D;
  description.image_width = width;
  description.image_height = height;
  try {
    whole_.reset(CL_CREATE(device_.api(), clCreateImage, device_.context(), CL_MEM_READ_WRITE,
                           &format, &description, nullptr));
  } catch (const ClError& error) {
    if (error.code() != CL_IMAGE_FORMAT_NOT_SUPPORTED) throw;
    throw Unsupported("the device has no images of this format");
  }
}

void Memory::Stage(bool writing, size_t offset, std::span<std::byte> piece) {
  const OpenCl& api = device_.api();
  const std::array<size_t, 3> origin{0, offset / row_bytes_, 0};
  const std::array<size_t, 3> region{row_bytes_ / pixel_.bytes(), piece.size() / row_bytes_, 1};
  if (storage_ == Storage::kImage && writing) {
    CL_CALL(api, clEnqueueWriteImage, device_.queue(), whole_.get(), CL_TRUE, origin.data(),
            region.data(), 0, 0, piece.data(), 0, nullptr, nullptr);
  } else if (storage_ == Storage::kImage) {
    CL_CALL(api, clEnqueueReadImage, device_.queue(), whole_.get(), CL_TRUE, origin.data(),
            region.data(), 0, 0, piece.data(), 0, nullptr, nullptr);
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
  const auto visit = [&](size_t i) { visitor(i * step, piece(i)); };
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
  if (mapped_) {
    WithMapped(device_, whole_.get(), writing ? CL_MAP_WRITE : CL_MAP_READ, offset, size,
               [&](std::span<std::byte> all) { visitor(0, all); });
  } else {
    VisitStaged(writing, offset, size, visitor);
  }
  CL_CALL(device_.api(), clFinish, device_.queue());
}

void Memory::Write(const Visitor& make) { Visit(true, guard_, bytes_, make); }

void Memory::Read(const Visitor& inspect) { Visit(false, guard_, bytes_, inspect); }

void Memory::Fill(uint8_t value) {
  const size_t size = bytes_ + 2 * guard_;
  if (mapped_ || storage_ == Storage::kImage) {
    Visit(true, 0, size, [=](uint64_t, std::span<std::byte> piece) {
      std::memset(piece.data(), value, piece.size());
    });
    return;
  }
  const uint32_t pattern = value * 0x01010101U;
  CL_CALL(device_.api(), clEnqueueFillBuffer, device_.queue(), whole_.get(), &pattern,
          size % sizeof(pattern) == 0 ? sizeof(pattern) : 1, 0, size, 0, nullptr, nullptr);
  CL_CALL(device_.api(), clFinish, device_.queue());
}

std::optional<int64_t> Memory::DamagedGuard(uint8_t value) {
  std::optional<int64_t> damaged;
  for (const size_t start : {size_t{0}, guard_ + bytes_}) {
    if (guard_ == 0 || damaged) break;
    Visit(false, start, guard_, [&](uint64_t offset, std::span<std::byte> piece) {
      const auto bad =
          std::ranges::find_if(piece, [=](std::byte b) { return b != std::byte{value}; });
      if (bad == piece.end()) return;
      damaged = static_cast<int64_t>(start + offset) + (bad - piece.begin()) -
                static_cast<int64_t>(guard_);
    });
  }
  return damaged;
}

}  // namespace malibench

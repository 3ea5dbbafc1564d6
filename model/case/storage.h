#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace malibench {

// Where an array lives.
enum class Storage : uint8_t {
  kBuffer,
  kImage,
  kHostMemory,    // Plain memory, which kernels cannot see.
  kAllocHostPtr,  // A buffer made with CL_MEM_ALLOC_HOST_PTR.
  kUseHostPtr,    // A buffer made with CL_MEM_USE_HOST_PTR.
  kPinned,        // Host memory too, but got by mapping a CL_MEM_ALLOC_HOST_PTR buffer for good.
};

constexpr bool IsOnDevice(Storage storage) {
  return storage == Storage::kBuffer || storage == Storage::kImage;
}

struct Pixel {
  // From the widest to the narrowest.
  enum Channel : uint8_t {
    kUint32,
    kInt32,
    kFloat,
    kHalf,
    kUnorm16,
    kUint16,
    kInt16,
    kUnorm8,
    kUint8,
    kInt8
  };
  Channel channel = kUint32;
  uint32_t channels = 4;  // Or 1, or 2.

  constexpr uint32_t bytes() const {
    return channels * (channel >= kUnorm8 ? 1 : channel >= kHalf ? 2 : 4);
  }
  auto operator<=>(const Pixel&) const = default;
};

// Part of a buffer, which a kernel takes as a buffer of its own or as an image.
struct View {
  uint64_t offset = 0;  // In bytes, as is the next.
  uint64_t bytes = 0;
  std::optional<Pixel> pixel;
  uint32_t image_width = 0;  // Of a 2-D image. Without it the image has one dimension.

  auto operator<=>(const View&) const = default;
  bool Overlaps(const View& other) const {
    return offset < other.offset + other.bytes && other.offset < offset + bytes;
  }
};

// Of the built-in kernels' images.
inline constexpr uint32_t kPixelBytes = Pixel().bytes();

struct ImageSampler {
  enum Address : uint8_t { kNone, kClampToEdge, kClamp, kRepeat, kMirroredRepeat };
  Address address = kClampToEdge;
  bool linear = false;
  bool normalized = false;

  auto operator<=>(const ImageSampler&) const = default;
};

}  // namespace malibench

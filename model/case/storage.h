#pragma once

#include <compare>
#include <cstdint>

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
  enum Channel : uint8_t { kUint32, kInt32, kFloat, kHalf, kUnorm8, kUint8 };
  Channel channel = kUint32;
  uint32_t channels = 4;  // Or 1.

  constexpr uint32_t bytes() const {
    return channels * (channel >= kUnorm8 ? 1 : channel == kHalf ? 2 : 4);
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

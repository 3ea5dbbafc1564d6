#pragma once

#include <cstdint>

namespace malibench {

// Where an array lives.
enum class Storage : uint8_t {
  kBuffer,
  kImage,         // Four 32-bit channels a pixel.
  kHostMemory,    // Plain memory, which kernels cannot see.
  kAllocHostPtr,  // A buffer made with CL_MEM_ALLOC_HOST_PTR.
  kUseHostPtr,    // A buffer made with CL_MEM_USE_HOST_PTR.
};

inline constexpr uint32_t kPixelBytes = 16;

}  // namespace malibench

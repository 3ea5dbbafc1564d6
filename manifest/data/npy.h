// The header of a NumPy .npy file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/plan/element.h"

namespace malibench::manifest {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr size_t kMaxNpyHeaderBytes = 1 << 16;

struct NpyHeader {
  Element type = Element::kFloat;
  bool big_endian = false;
  uint64_t count = 1;
  uint64_t columns = 0;  // The last side, if it has several.
  uint64_t data_offset = 0;
};

// `start` is the file's first bytes. Throws InputError, with the cure.
NpyHeader ParseNpyHeader(std::string_view start);

// For so many values in one dimension.
std::string NpyHeaderFor(Element type, uint64_t count);

// Such as "float32".
const char* NumpyName(Element type);

}  // namespace malibench::manifest

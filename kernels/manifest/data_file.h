// An array's data in a raw or a .npy file. It is read a piece at a time, and never held whole.
#pragma once

#include <cstdint>

#include "kernels/plan/data.h"
#include "kernels/plan/element.h"
#include "model/user_kernel.h"

namespace malibench::manifest {

struct DataFile {
  uint64_t count = 0;
  Contents contents;
};

// Throws InputError if it does not hold elements of this type.
DataFile OpenDataFile(const InputFile& file, Element type);

}  // namespace malibench::manifest

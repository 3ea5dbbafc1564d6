// What a launch's arguments are, and which memory they share.
#pragma once

#include "intercept/objects.h"

namespace malibench::intercept {

// Where an array of a snapshot lies.
struct ArrayPlace {
  cl_mem memory = nullptr;
  uint64_t offset = 0;
  std::optional<ImageRecord> image;  // If it is read as one.
};

// Fills in the arguments and the arrays of `snapshot`, without their hashes. Throws
// std::runtime_error, with the reason why they cannot be captured.
std::vector<ArrayPlace> DescribeArguments(const Driver& driver, cl_kernel handle,
                                          const Kernel& kernel, Snapshot& snapshot);

}  // namespace malibench::intercept

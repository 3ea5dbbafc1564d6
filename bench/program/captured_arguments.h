// A snapshot's arguments as the [[argument]] tables of a manifest.
#pragma once

#include "bench/program/capture_folder.h"

namespace malibench {

// How a manifest treats the arrays, by their places in the snapshot.
struct Outputs {
  std::set<uint32_t> arrays;
  bool start_as_zeros = false;  // And not as they did in the program.
  bool in_any_order = false;
  std::optional<double> tolerance;  // For reals.
};

struct CapturedArguments {
  std::vector<std::string> names;  // In the kernel's order.
  std::string tables;
};

// Adds their data to the folder. Throws std::runtime_error for one that no manifest can hold.
CapturedArguments CaptureArguments(const intercept::Snapshot& snapshot, const std::string& source,
                                   const Outputs& outputs, CaptureFolder& folder);

}  // namespace malibench

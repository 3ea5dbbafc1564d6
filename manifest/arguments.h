// The [[argument]] tables of a manifest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/plan/plan.h"
#include "manifest/file_set.h"
#include "manifest/names.h"

namespace malibench::manifest {

struct Declared {
  enum Kind : uint8_t { kBuffer, kImage, kLocal, kScalar, kSampler };

  Entry entry;
  Kind kind = kBuffer;
  DataType type;
  std::string name;
  bool output = false;
  ArraySpec array;                // Of a buffer or an image.
  std::optional<size_t> same_as;  // The earlier argument whose memory it is.
  std::optional<Argument> value;  // Of the other kinds.
};

// Throws InputError.
std::vector<Declared> ReadArguments(const Entry& manifest, const Names& names, FileSet& files);

// As Verification::unsigned_inputs.
std::string UnsignedInputs(const std::vector<Declared>& declared);

// With arrays of their own. An output without expected data is left for a reference to fill in.
std::vector<Argument> MakeArguments(const std::vector<Declared>& declared);

}  // namespace malibench::manifest

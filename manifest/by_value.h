// The bytes of an argument that is passed by value.
#pragma once

#include "kernels/plan/plan.h"
#include "manifest/names.h"
#include "manifest/source/struct_text.h"

namespace malibench::manifest {

// Each throws InputError.
DataType TypeOf(const Entry& type);
Scalar ReadScalar(const Entry& value, DataType type, const Names& names);
// Its fields are laid out as OpenCL C does it, each aligned to its own size, and a struct to its
// widest field. A flat list of all the values in `in_source` takes that nesting.
Scalar ReadStruct(const Entry& list, const Names& names,
                  const std::vector<StructField>& in_source = {});

// Any value, as its bytes in the order of memory.
Scalar ReadHex(const Entry& hex);

}  // namespace malibench::manifest

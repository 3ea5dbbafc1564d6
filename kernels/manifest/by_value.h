// The bytes of an argument that is passed by value.
#pragma once

#include "kernels/manifest/names.h"
#include "kernels/manifest/struct_text.h"
#include "kernels/plan/plan.h"

namespace malibench::manifest {

// Each throws InputError.
DataType TypeOf(const Entry& type);
Scalar ReadScalar(const Entry& value, DataType type, const Names& names);
// Its fields are laid out as OpenCL C does it, each aligned to its own size, and a struct to its
// widest field. A flat list of all the values in `in_source` takes that nesting.
Scalar ReadStruct(const Entry& list, const Names& names,
                  const std::vector<StructField>& in_source = {});

}  // namespace malibench::manifest

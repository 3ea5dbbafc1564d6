// The bytes of an argument that is passed by value.
#pragma once

#include "kernels/manifest/names.h"
#include "kernels/plan/plan.h"

namespace malibench::manifest {

// Each throws InputError.
DataType TypeOf(const Entry& type);
Scalar ReadScalar(const Entry& value, DataType type, const Names& names);
// Its fields are laid out as OpenCL C does it, each aligned to its own size.
Scalar ReadStruct(const Entry& fields, const Names& names);

}  // namespace malibench::manifest

// What a family's file needs.
#pragma once

#include <string>

#include "kernels/plan/case.h"

namespace malibench {

// A family's .cl file, after shape.cl. It is built with the shape's -DWIDTH and -DITEMS, and then
// `options`.
Program BuiltIn(const std::string& file, const std::string& options = "");

}  // namespace malibench

// A manifest describes a user's own kernel, and compiles to an ordinary case.
#pragma once

#include <map>
#include <string>

#include "kernels/plan/case.h"
#include "model/case/user_kernel.h"

namespace malibench::manifest {

// Reads it, and lists the files that it needs. Throws InputError with the file, the line and the
// cure.
UserKernel Gather(const std::string& file, const std::map<std::string, std::string>& sets);

// Its one case, and the questions about that.
Family Declare(const UserKernel& kernel);

}  // namespace malibench::manifest

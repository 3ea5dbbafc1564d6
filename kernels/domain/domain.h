#pragma once

#include <string>

#include "kernels/plan/case.h"

namespace malibench::domain {

// For --domain X,Y,WIDTH,HEIGHT. Throws InputError.
Family DeclareOwn(const std::string& domain);

}  // namespace malibench::domain

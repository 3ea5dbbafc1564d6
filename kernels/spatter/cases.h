#pragma once

#include "base/json_fwd.h"
#include "kernels/plan/case.h"

namespace malibench {

// A case for each entry of a Spatter suite. Throws InputError.
Family SpatterFamily(const Json& suite);

}  // namespace malibench

#pragma once

#include "model/selection.h"

namespace malibench {

// An object for each selected case, with at least its "name". Throws InputError.
Json ListCases(const Selection& selection);

}  // namespace malibench

#pragma once

#include <exception>

#include "model/outcome.h"

namespace malibench {

// Whether the driver ran out of something, which a new process of it may have again.
bool IsDriverError(const std::exception& error);

// What the exception that is being handled means for the case at work. SecondInputsFailed is no
// case's fault, and passes on.
NotMeasured CurrentFault();

}  // namespace malibench

#pragma once

#include "model/outcome.h"

namespace malibench {

// What the exception that is being handled means for the case at work.
NotMeasured CurrentFault();

}  // namespace malibench

// The terminal's sections for a soak and for `run --energy`. Each is empty for any other run.
#pragma once

#include "model/results/run.h"
#include "report/text/document.h"

namespace malibench {

Section SoakSection(const Run& run);
Section EnergySection(const Run& run);

}  // namespace malibench

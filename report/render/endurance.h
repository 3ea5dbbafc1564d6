// The terminal's sections for a soak and for `run --energy`. Each is empty for any other run.
#pragma once

#include "model/run.h"
#include "report/render/document.h"

namespace malibench {

Section SoakSection(const Run& run);
Section EnergySection(const Run& run);

}  // namespace malibench

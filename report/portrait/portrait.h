// Draws the portrait of a device from the traits that a run carries.
#pragma once

#include <optional>
#include <string>

#include "model/results/run.h"
#include "report/portrait/plateaus.h"

namespace malibench {

// Absent if the run has no case that bears on a trait.
std::optional<Portrait> DrawPortrait(const Run& run);

// A trait's measured points: nanoseconds for a load, or bytes or operations a second, by its kind.
Curve CurveOf(const Run& run, const Trait& trait);

// Whether the run measured, or tried to measure, any point of the trait.
bool WasTried(const Run& run, const Trait& trait);

// Nanoseconds for one load, if the case measures a latency.
std::optional<double> LoadLatency(const Run& run, const std::string& name,
                                  const Measurement& measured);

}  // namespace malibench

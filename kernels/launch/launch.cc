// How small is too small? One work-item stores one word: the least that can still be checked.
#include "kernels/families.h"
#include "kernels/probes/probes.h"

namespace malibench {
namespace {

Case Launch(const std::string& variant, Preset preset, Interval interval, uint32_t launches = 1) {
  const auto make = [=](const Params&) {
    const Array out = Out("out", launches, Noise{});
    Plan plan{.operations = launches, .interval = interval};
    for (uint32_t i = 0; i < launches; ++i) {
      plan.steps.emplace_back(
          Kernel{"small.cl", "mark", OneWorkItem(), {Write(out), i, Noise{}(i)}});
    }
    return plan;
  };
  return {.name = "launch/" + variant, .plan = make, .preset = preset, .shapes = NoShape()};
}

}  // namespace

Cases LaunchCases() {
  return {
      Launch("round-trip", Preset::kQuick, Interval::kHost),
      Launch("back-to-back", Preset::kQuick, Interval::kHost, 100),
      {.name = "launch/printf",
       .plan = [](const Params&) { return PrintHello(); },
       .preset = Preset::kQuick,
       .shapes = NoShape(),
       .baseline = "launch/round-trip"},
      Launch("interval:queued-to-submit", Preset::kFull, Interval::kQueuedToSubmit),
      Launch("interval:submit-to-start", Preset::kFull, Interval::kSubmitToStart),
      Launch("interval:queued-to-start", Preset::kFull, Interval::kQueuedToStart),
      Launch("interval:start-to-end", Preset::kFull, Interval::kStartToEnd),
  };
}

}  // namespace malibench

// One input, several outputs: one kernel or several?
#include "base/format.h"
#include "kernels/families.h"
#include "kernels/moves/moves.h"

namespace malibench {
namespace {

Plan Fanout(const Params& params, uint32_t outputs, bool fused) {
  const uint32_t count = params.Elements();
  const Array in = In("in", count, Noise{});
  Kernel kernel{
      "fanout.cl", "fan_out", Linear(count), {count, Read(in)}, Format("-DOUTPUTS={}", outputs)};
  Plan plan{.useful_bytes = uint64_t{4} * count * (1 + outputs)};
  for (uint32_t n = 0; n < outputs; ++n) {
    const Array out = Out(Format("out{}", n), count, Noise{});
    kernel.arguments.emplace_back(Write(out));
    plan.steps.emplace_back(CopyKernel(in, out));
  }
  if (fused) plan.steps = {kernel};
  return plan;
}

}  // namespace

Cases FanoutCases() {
  Cases cases;
  for (const uint32_t outputs : {2U, 4U, 8U}) {
    const std::string fused = Format("fanout/fused/outputs:{}", outputs);
    const Preset preset = QuickIf(outputs == 2);
    cases.push_back({fused, [=](const Params& params) { return Fanout(params, outputs, true); },
                     preset, kMedium, AnyShape()});
    cases.push_back({Format("fanout/separate/outputs:{}", outputs),
                     [=](const Params& params) { return Fanout(params, outputs, false); }, preset,
                     kMedium, AnyShape(), fused});
  }
  return cases;
}

}  // namespace malibench

// One input, several outputs: one kernel or several?
#include "base/format.h"
#include "kernels/built_in.h"
#include "kernels/moves/moves.h"

namespace malibench::fanout {
namespace {

Plan Fanout(const Params& params, uint32_t outputs, bool fused) {
  const uint32_t count = params.Elements();
  const Array in = In("in", count, Noise{});
  Kernel kernel{BuiltIn("fanout.cl", Format("-DOUTPUTS={}", outputs)),
                "fan_out",
                Linear(count),
                {count, Read(in)}};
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

Family Declare() {
  Family family;
  for (const uint32_t outputs : {2U, 4U, 8U}) {
    const CaseId fused("fanout", "fused", {{"outputs", outputs}});
    const CaseId separate("fanout", "separate", {{"outputs", outputs}});
    const Preset preset = QuickIf(outputs == 2);
    family.cases.push_back({fused,
                            [=](const Params& params) { return Fanout(params, outputs, true); },
                            preset, kMedium, AnyShape()});
    family.cases.push_back({separate,
                            [=](const Params& params) { return Fanout(params, outputs, false); },
                            preset, kMedium, AnyShape(), fused});
    if (outputs == 4) continue;
    family.questions.push_back({.asks = Format("One input, {} outputs: one kernel or several?",
                                               outputs == 2 ? "two" : "eight"),
                                .subject = {{Format("One kernel with {} outputs", outputs), fused}},
                                .against = {{"separate copies", separate}}});
  }
  family.charts = {Bars("One input, several outputs", family.cases)};
  return family;
}

}  // namespace malibench::fanout

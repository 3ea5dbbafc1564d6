// How fast can this device move memory, and what does the vector width change?
#include "kernels/copy/copy.h"

#include "kernels/built_in.h"
#include "kernels/moves/moves.h"

namespace malibench::copy {
namespace {

Plan CopyByKernel(const Params& params) { return CopyPlan(params); }

Plan CopyByDriver(const Params& params) {
  const uint32_t count = params.Elements();
  return {.steps = {DriverCopy{In("in", count, Noise{}), Out("out", count, Noise{})}},
          .useful_bytes = uint64_t{8} * count};
}

}  // namespace

Family Declare() {
  Cases cases = {
      {Best(), CopyByKernel, Preset::kQuick, kLarge, AnyShape()},
      {{"copy", "driver"}, CopyByDriver, Preset::kQuick, kLarge, Shapes(), Best()},
  };
  Mentions widths;
  for (const uint32_t width : EveryStep().widths) {
    const CaseId id("copy", "", {{"width", width}});
    cases.push_back({id, CopyByKernel, Preset::kQuick, kLarge, AnyGroup(width), Best()});
    widths.emplace_back(std::to_string(width), id);
  }
  return {
      cases,
      {{.asks = "How fast can this device copy memory?",
        .subject = {{"The best copy", Best()}},
        .against = {{"scalars", {"copy", "", {{"width", 1}}}}},
        .kind = Question::kFigure,
        .says = "{subject} moves {subject.rate}[, {subject.share_of_peak} of the memory's peak]"
                "[; its vectors of {subject.vector_width} are {faster} faster than {against}]."}},
      {{.title = "best copy", .points = {{"", Best()}}, .place = Chart::kTile},
       {.title = "Copy by vector width",
        .caption = "Each width at its best group size. Higher is better.",
        .points = widths,
        .along = "32-bit elements in a vector",
        .place = Chart::kHeadline}}};
}

}  // namespace malibench::copy

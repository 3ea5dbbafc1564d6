// How fast can this device move memory, and what does the vector width change?
#include "kernels/copy/copy.h"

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
  const auto by_kernel = [](const CaseId& id, const Space& space) {
    return Case{.id = id,
                .plan = CopyByKernel,
                .preset = Preset::kQuick,
                .size = kLarge,
                .space = space,
                .baseline = id.name() == Best().name() ? CaseId() : Best(),
                .same_plan_as = Best()};
  };
  Cases cases = {
      by_kernel(Best(), AnyShape()),
      {{"copy", "driver"}, CopyByDriver, Preset::kQuick, kLarge, Shapes(), Best()},
  };
  const ShapeSteps steps = EveryStep();
  LabelledCases widths;
  for (const uint32_t width : steps.widths) {
    cases.push_back(by_kernel({"copy", "", {{"width", width}}}, AnyGroup(width)));
    widths.emplace_back(std::to_string(width), cases.back().id);
  }
  const CaseId scalar("copy", "", {{"loads", "scalar"}});
  const CaseId vector("copy", "", {{"loads", "vector"}});
  cases.push_back(by_kernel(scalar, Shapes({{1}, steps.items, steps.groups})));
  cases.push_back(by_kernel(
      vector, Shapes({{steps.widths.begin() + 1, steps.widths.end()}, steps.items, steps.groups})));
  return {
      cases,
      {{.asks = "How fast can this device copy memory?",
        .subject = {{"The best copy", Best()}},
        .kind = Question::kFigure,
        .says = "{subject} moves {subject.rate}[, {subject.share_of_peak} of the memory's peak]."},
       {.asks = "Should a copy give each work-item more than one element?",
        .subject =
            {{"A copy that gives each work-item several elements[, here {subject.elements},]",
              Best()}},
        .against = {{"one that gives it a single element", {"copy", "", {{"width", 1}}}}},
        .if_same = "A copy gains nothing from giving each work-item more than one element."},
       {.asks = "Should a copy use vectors or scalars?",
        .subject = {{"vectors[ of {subject.vector_width}]", vector}},
        .against = {{"scalars[, {against.elements} to a work-item]", scalar}},
        .says = "Each at its best shape, a copy with {subject} is {than} one with {against}."}},
      {{.title = "best copy", .points = {{"", Best()}}, .place = Chart::kTile},
       {.title = "Copy by vector width",
        .caption = "One vector for each work-item, at its best group size. Higher is better.",
        .points = widths,
        .along = "32-bit elements in a vector",
        .place = Chart::kHeadline}}};
}

}  // namespace malibench::copy

// Where do the caches end, and what does the size of an element change? Indices are random.
#include "kernels/moves/moves.h"

namespace malibench::sweep {
namespace {

Plan PlanFor(const std::string& way, const Params& params, uint32_t element_bytes) {
  if (way == "copy") return CopyPlan(params, element_bytes);
  return (way == "gather" ? GatherPlan : ScatterPlan)(params, {Pattern::kRandom}, element_bytes);
}

// OpenCL has no vectors of vectors, and 64 bytes a load is past any device's best.
Space ShapesFor(uint32_t element_bytes) {
  ShapeSteps steps = EveryStep();
  std::erase_if(steps.widths, [=](uint32_t width) {
    return element_bytes == 16 ? width > 1 : width * element_bytes > 64;
  });
  return Shapes(steps);
}

Case Moving(const CaseId& id, Size size, uint32_t element_bytes) {
  const std::string& way = id.family();
  return {id,
          [=](const Params& params) { return PlanFor(way, params, element_bytes); },
          Preset::kFull,
          size,
          ShapesFor(element_bytes),
          way == "copy" ? CaseId() : CaseId("copy", id.variant(), id.axes())};
}

CaseId OfElements(const std::string& way, uint32_t bytes) {
  return {way, "element", {{"bytes", bytes}}};
}

}  // namespace

Family Declare() {
  Family family{.questions = {{.asks = "Does a gather do better with larger elements?",
                               .subject = {{"Byte for byte, gathering 16-byte elements",
                                            OfElements("gather", 16)}},
                               .against = {{"4-byte ones", OfElements("gather", 4)}}}}};
  Chart elements = Bars("Element sizes", {});
  for (const std::string way : {"copy", "gather", "scatter"}) {
    LabelledCases sizes;
    for (uint64_t bytes = 4 * kKiB; bytes <= kGiB; bytes *= 2) {
      const std::string size = SizeName(bytes);
      family.cases.push_back(Moving({way, "sweep", {{"size", size}}}, {bytes, true}, 4));
      sizes.emplace_back(size, family.cases.back().id);
    }
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
      family.cases.push_back(Moving(OfElements(way, bytes), kMedium, bytes));
      elements.points.emplace_back(OfElements(way, bytes).name(), OfElements(way, bytes));
    }
    family.questions.push_back(
        {.asks = "Up to what size do the caches help a " + way + "?",
         .subject = sizes,
         .kind = Question::kCacheEdge,
         .says = "The caches help a " + way +
                 " up to arrays of {subject.size}, which are {than} those of {against.size}."});
    family.charts.push_back({.title = "Bandwidth against size: " + way,
                             .caption = "Launches limit small arrays, and memory large ones.",
                             .points = sizes,
                             .along = "size of one array",
                             .place = Chart::kHeadline});
  }
  family.charts.push_back(elements);
  return family;
}

}  // namespace malibench::sweep

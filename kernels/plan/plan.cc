#include "kernels/plan/plan.h"

#include <algorithm>
#include <stdexcept>

#include "base/format.h"

namespace malibench {
namespace {

std::vector<ArrayUse> Uses(const Kernel& kernel) {
  std::vector<ArrayUse> uses;
  for (const Argument& argument : kernel.arguments) {
    if (const auto* use = std::get_if<ArrayUse>(&argument)) uses.push_back(*use);
  }
  return uses;
}

std::vector<ArrayUse> Uses(const HostMake& make) { return {Write(make.to)}; }

std::vector<ArrayUse> Uses(const auto& copy) { return {ReadAnywhere(copy.from), Write(copy.to)}; }

std::vector<ArrayUse> UsesOf(const Step& step) {
  return std::visit([](const auto& kind) { return Uses(kind); }, step);
}

std::vector<Array> ArraysOf(const std::vector<Step>& steps, bool written_only) {
  std::vector<Array> arrays;
  for (const Step& step : steps) {
    for (const ArrayUse& use : UsesOf(step)) {
      if (written_only && use.access != ArrayUse::kWrite) continue;
      if (std::ranges::find(arrays, use.array) == arrays.end()) arrays.push_back(use.array);
    }
  }
  return arrays;
}

void RefuseAliasing(const Step& step) {
  for (const Array& output : ArraysWrittenBy({step})) {
    for (const ArrayUse& use : UsesOf(step)) {
      if (use.access != ArrayUse::kAnywhere || use.array != output) continue;
      throw std::invalid_argument(
          Format("'{}' is both a gathered input and an output of one step, so work-items "
                 "would race. Write to another array, or gather from a copy.",
                 output->name));
    }
  }
}

}  // namespace

std::vector<Step> Plan::AllSteps() const {
  std::vector<Step> all = preparation;
  all.insert(all.end(), steps.begin(), steps.end());
  all.insert(all.end(), proof.begin(), proof.end());
  return all;
}

std::vector<Array> Plan::Arrays() const { return ArraysOf(AllSteps(), false); }

void Plan::Validate() const {
  if (std::ranges::all_of(ArraysWrittenBy(steps), &ArraySpec::scratch)) {
    throw std::invalid_argument("the plan writes no array, so nothing could be checked");
  }
  for (const Step& step : AllSteps()) RefuseAliasing(step);
  const std::vector<Array> written = ArraysWrittenBy(AllSteps());
  for (const Array& array : Arrays()) {
    const bool is_written = std::ranges::find(written, array) != written.end();
    if (is_written == (array->expected || array->scratch)) continue;
    throw std::invalid_argument(Format(
        "'{}' {}", array->name,
        is_written ? "is written but has no expected value. Declare it with Out or InOut."
                   : "has an expected value that would never be checked. Pass it with Write."));
  }
}

std::vector<Kernel> KernelsIn(const std::vector<Step>& steps) {
  std::vector<Kernel> kernels;
  for (const Step& step : steps) {
    if (const auto* kernel = std::get_if<Kernel>(&step)) kernels.push_back(*kernel);
  }
  return kernels;
}

std::vector<Array> ArraysWrittenBy(const std::vector<Step>& steps) { return ArraysOf(steps, true); }

}  // namespace malibench

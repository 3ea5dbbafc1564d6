#include "kernels/plan/plan.h"

#include <algorithm>
#include <stdexcept>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "kernels/plan/missing_extension.h"

namespace malibench {
namespace {

std::vector<ArrayUse> UsesIn(const Kernel& kernel) { return Uses(kernel); }

std::vector<ArrayUse> UsesIn(const HostMake& make) { return {Write(make.to)}; }

std::vector<ArrayUse> UsesIn(const auto& copy) { return {ReadAnywhere(copy.from), Write(copy.to)}; }

std::vector<ArrayUse> UsesOf(const Step& step) {
  return std::visit([](const auto& kind) { return UsesIn(kind); }, step);
}

std::vector<Array> ArraysOf(const std::vector<Step>& steps, bool written_only,
                            std::vector<Array> arrays = {}) {
  for (const Step& step : steps) {
    for (const ArrayUse& use : UsesOf(step)) {
      if (!written_only || use.access == ArrayUse::kWrite) AddOnce(arrays, use.array);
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
  Append(all, steps);
  Append(all, verification.proof);
  return all;
}

std::vector<Array> Plan::Arrays() const {
  return ArraysOf(verification.reference, false, ArraysOf(AllSteps(), false, arrays));
}

std::vector<Array> Plan::ArraysAt(const Configuration& config) const {
  return Filtered(Arrays(), [&](const Array& array) { return array->IsUsedAt(config); });
}

bool Plan::IsPipeline() const {
  return repeats || std::ranges::any_of(steps, [](const Step& step) {
           const auto* kernel = std::get_if<Kernel>(&step);
           return kernel != nullptr && kernel->place > 0;
         });
}

std::optional<std::string> Program::LackOf(const DeviceInfo& device) const {
  if (needs_double && !device.Has("cl_khr_fp64")) return "the device lacks cl_khr_fp64";
  if (needs_int64 && device.embedded && !device.Has("cles_khr_int64"))
    return "the device has the embedded profile without cles_khr_int64, and so no 64-bit integers";
  return std::nullopt;
}

std::optional<std::string> Program::LackShownBy(const std::string& build_log,
                                                const DeviceInfo& device) const {
  return needs_are_known ? std::nullopt : MissingExtension(build_log, device);
}

std::optional<std::string> Plan::LackOf(const DeviceInfo& device) const {
  // What only a variant lacks is that variant's outcome.
  for (const Kernel& kernel : KernelsAt(AllSteps(), {})) {
    if (auto lack = kernel.program.LackOf(device)) return lack;
  }
  return std::nullopt;
}

void Plan::Validate() const {
  if (std::ranges::all_of(ArraysWrittenBy(steps), &ArraySpec::scratch)) {
    throw std::invalid_argument("the plan writes no array, so nothing could be checked");
  }
  for (const Step& step : AllSteps()) RefuseAliasing(step);
  const std::vector<Array> written =
      ArraysOf(verification.reference, true, ArraysWrittenBy(AllSteps()));
  for (const Array& array : Arrays()) {
    const bool is_written = Has(written, array);
    if (array->scratch || is_written == array->IsOutput()) continue;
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

std::vector<Kernel> KernelsAt(const std::vector<Step>& steps, const Configuration& config) {
  return Filtered(KernelsIn(steps),
                  [&](const Kernel& one) { return config.Includes(one.variant); });
}

std::vector<Array> ArraysWrittenBy(const std::vector<Step>& steps) { return ArraysOf(steps, true); }

std::vector<ArrayUse> Uses(const Kernel& kernel) {
  std::vector<ArrayUse> uses;
  for (const Argument& argument : kernel.arguments) {
    if (const auto* use = std::get_if<ArrayUse>(&argument)) uses.push_back(*use);
  }
  return uses;
}

std::vector<Array> ArraysUsedBy(const Kernel& kernel) { return ArraysOf({kernel}, false); }

std::vector<PlannedLaunch> LaunchesOf(const std::vector<Step>& steps, const CountOf& repeats,
                                      const Configuration& config) {
  std::vector<PlannedLaunch> launches;
  const uint64_t count = repeats ? repeats(config) : 1;
  for (uint64_t step = 0; step < count; ++step) {
    const Configuration now = repeats ? config.With(kStep, static_cast<int64_t>(step)) : config;
    for (const Step& one : steps) {
      const Kernel& kernel = std::get<Kernel>(one);
      if (config.Includes(kernel.variant) && (!kernel.when || kernel.when(now)))
        launches.push_back({&kernel, step, now});
    }
  }
  if (launches.empty())
    throw InputError("'when' is false for every launch, so nothing would run. Change one.");
  return launches;
}

std::string LaunchName(const Kernel& kernel) {
  return Format("launch {} ({})", kernel.place + 1, kernel.name);
}

}  // namespace malibench

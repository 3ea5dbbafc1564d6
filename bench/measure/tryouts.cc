#include "bench/measure/tryouts.h"

#include <algorithm>

#include "base/error.h"
#include "base/format.h"
#include "bench/measure/annotate.h"
#include "bench/measure/faults.h"
#include "platform/opencl/signature.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {
namespace {

void VetMemory(const DeviceInfo& device, const Sizing& sizing, const Plan& plan) {
  const std::vector<Array> arrays = plan.Arrays();
  uint64_t needed = sizing.HostBytes(arrays);
  for (const Array& array : arrays)
    needed += array->learnt ? array->bytes() * (array->second ? 2 : 1) : 0;
  if (sizing.Fits(arrays) && needed <= AvailableHostMemoryBytes().value_or(UINT64_MAX)) return;
  const Array largest =
      std::ranges::max(arrays, {}, [](const Array& array) { return array->bytes(); });
  throw InputError(Format(
      "{}: '{}' takes {}, and all the arrays {}, which do not fit on {}. It has {}, and allows {} "
      "in one array. Lower a size, with --set if you like.",
      largest->origin, largest->name, FormatBytes(largest->bytes()), FormatBytes(Footprint(arrays)),
      device.Title(), FormatBytes(device.memory_bytes), FormatBytes(device.max_allocation_bytes)));
}

// Not every driver checks an argument's size, but its compiler knows the layout.
void VetStruct(Device& device, const Kernel& kernel, const Configuration& config,
               const KernelParameter& parameter, size_t bytes) {
  const auto builds_if = [&](const std::string& condition) {
    try {
      device.Build(Format("{}\ntypedef char malibench_size[sizeof({}) {} ? 1 : -1];\n",
                          *kernel.program.source, parameter.type, condition),
                   kernel.program.options(config), kernel.name);
      return true;
    } catch (const BuildError&) {
      return false;
    }
  };
  if (builds_if(Format("== {}", bytes)) || !builds_if(Format("!= {}", bytes))) return;
  throw InputError(
      Format("{}: the fields of '{}' take {} bytes, and a {} on this device does not. Check their "
             "types, add uchar fields for the padding that an attribute asks for, "
             "and write a struct within it as {{ type = \"struct\", fields = [...] }}.",
             kernel.origin, parameter.name, bytes, parameter.type));
}

void VetKernel(Device& device, const Kernel& kernel, const Configuration& config) {
  try {
    const auto signature =
        SignatureOf(device, *kernel.program.source, kernel.program.options(config), kernel.name);
    if (!signature) return;
    kernel.vet(*signature);
    for (size_t i = 0; i < signature->size(); ++i) {
      const auto* scalar = std::get_if<Scalar>(&kernel.arguments.at(i));
      if (scalar != nullptr && scalar->is_struct && !(*signature)[i].type.empty())
        VetStruct(device, kernel, config, (*signature)[i], scalar->bytes(config).size());
    }
  } catch (const ClError& error) {
    // What does not build may be the driver's fault, or one configuration's: that is an outcome.
    if (error.code() != CL_INVALID_KERNEL_NAME) return;
    throw InputError(
        Format("{}: there is no kernel '{}' in {}. 'malibench init' on that file lists its "
               "kernels. One within an #if needs its macro in 'options'.",
               kernel.origin, kernel.name, kernel.program.file));
  }
}

}  // namespace

std::vector<Outcome> Tryouts::HoldOrThrow(const Case& known, const Contest& contest) {
  world_.Focus(0);
  if (!work_) {
    if (const auto lack = LackFor(known.plan({}), device_.profile().info)) throw Unsupported(*lack);
    ArrayPool pool;
    work_.emplace(device_, world_.timer(), known, Params(), pool);
  }
  std::vector<Contestant> contestants;
  std::vector<Match> matches;
  for (const Configuration& config : contest.configs) {
    const size_t seat = contestants.size();
    contestants.push_back({.seat = seat,
                           .work = &*work_,
                           .settled = config,
                           .vouched_for = seat > 0 && !contest.is_final});
    for (size_t earlier = 0; earlier < seat; ++earlier)
      matches.push_back({earlier, seat, contest.is_final});
  }
  if (contestants.empty()) return {};
  const SamplingLimits limits = contest.is_final
                                    ? SamplingLimits{settings_.iterations, settings_.min_time,
                                                     static_cast<uint32_t>(matches.size())}
                                    : SamplingLimits{.glance = true};
  const Proceedings proceedings = method_.Sit(contestants, matches, {}, limits);
  std::vector<Outcome> outcomes;
  outcomes.reserve(contestants.size());
  for (const Timed& timed : proceedings.timed)
    outcomes.push_back({known.id, Recorded(known, *work_, timed, proceedings, world_.timer(),
                                           device_.profile().info)});
  for (size_t i = 0; i < matches.size(); ++i) {
    std::get<Measurement>(outcomes[matches[i].subject].result)
        .contrasts.push_back({std::to_string(matches[i].against), {proceedings.paired[i]}});
  }
  return outcomes;
}

std::vector<Outcome> Tryouts::Hold(const Case& known, const Contest& contest) {
  try {
    return HoldOrThrow(known, contest);
  } catch (const std::exception&) {
    return std::vector<Outcome>(world_.seat() + 1, {known.id, CurrentFault()});
  }
}

void VetUserCase(Device& device, const Sizing& sizing, const Case& known) {
  const Plan plan = known.plan({});
  VetMemory(device.profile().info, sizing, plan);
  VetKernel(device, KernelsIn(plan.steps)[0], plan.reference_config);
  if (known.check == "consistent") return;
  for (const Kernel& kernel : KernelsIn(plan.reference))
    VetKernel(device, kernel, plan.reference_config);
}

}  // namespace malibench

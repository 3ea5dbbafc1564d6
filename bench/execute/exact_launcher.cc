#include "bench/execute/exact_launcher.h"

#include "base/format.h"
#include "base/terminal.h"
#include "bench/execute/binding.h"
#include "bench/execute/local_memory.h"

namespace malibench {
namespace {

[[noreturn]] void ExplainRefusal(const GroupRefused& refusal, const BoundLaunch& launch,
                                 const std::string& within) {
  if (!launch.range.IsWholeGroups()) {
    throw Unsupported(
        Format("{}'local' does not divide 'global', and this driver launches no part of a group "
               "({}). A range is never rounded: use round_up in 'global', or rule it out in "
               "'require'",
               within, refusal.what()));
  }
  if (const uint64_t items = Volume(launch.range.local.value_or(Extent{1, 1, 1}));
      items > launch.built->group_limit)
    throw Unsupported(Format("{}a group of {} passes this kernel's limit of {} ({})", within, items,
                             launch.built->group_limit, refusal.what()));
  const std::string why = Format(
      "{}the driver refused the launch, as it does if a group needs too many registers or too much "
      "local memory ({})",
      within, refusal.what());
  if (refusal.code() == CL_OUT_OF_RESOURCES) throw OutOfResources(why);
  throw Unsupported(why);
}

}  // namespace

std::string ExactLauncher::Within(const Kernel& kernel) const {
  return plan_.IsPipeline() ? Format("in {}, ", LaunchName(kernel)) : "";
}

void ExactLauncher::RequireRoom(const BoundLaunch& launch, const Configuration& config) {
  const Profile& profile = device_.profile();
  const Extent group = launch.range.local.value_or(Extent{1, 1, 1});
  const double items =
      static_cast<double>(group[0]) * static_cast<double>(group[1]) * static_cast<double>(group[2]);
  // Some drivers run groups above the limit that they give for a kernel, so that is left to them.
  if (items > static_cast<double>(profile.info.max_group_size))
    throw Unsupported(Format("a group of {:.0f} passes the device's limit of {}", items,
                             profile.info.max_group_size));
  const double local_bytes =
      LocalMemoryOf(launch.range, LocalBytesOf(profile.info, *launch.kernel, *launch.built, config),
                    profile.behaviour.local_memory_copies.value_or(0));
  if (local_bytes <= kLocalMemoryBudget || !warnings_.empty()) return;
  warnings_.push_back(
      Format("this driver allocates local memory for all the groups of a launch at once, which "
             "here may take {}, and it overflows at 4 GiB. Launch fewer groups at a time",
             FormatBytes(static_cast<uint64_t>(std::min(local_bytes, 1e18)))));
  // The launch may not survive to have a row.
  Warn(warnings_.back());
}

BoundPass ExactLauncher::Bind(const std::vector<Step>& steps, const CountOf& repeats,
                              const Configuration& config) {
  BoundPass pass{config, arrays_.LayoutFor(config, repeats ? repeats(config) : 1)};
  std::map<const Kernel*, const BuiltKernel*> built;
  for (const PlannedLaunch& launch : LaunchesOf(steps, repeats, config)) {
    const Kernel& kernel = *launch.kernel;
    try {
      if (const auto lack = kernel.program.LackOf(device_.profile().info)) throw Unsupported(*lack);
      if (!built.contains(&kernel))
        built[&kernel] = &BuildKernel(device_, kernel, config, options_);
      pass.launches.push_back({&kernel, launch.step, built[&kernel],
                               ArgumentsOf(kernel, launch.values, pass.layout->InStep(launch.step)),
                               kernel.range(launch.values)});
      RequireRoom(pass.launches.back(), launch.values);
    } catch (const Unsupported& lack) {
      throw Unsupported(Within(kernel) + lack.what());
    }
  }
  return pass;
}

BoundPass ExactLauncher::Bind(const Configuration& config) {
  return Bind(plan_.steps, plan_.repeats, config);
}

BoundPass ExactLauncher::BindReference() {
  const Verification& verification = plan_.verification;
  return Bind(verification.reference, verification.reference_repeats,
              verification.reference_config);
}

void ExactLauncher::Enqueue(Batch& batch, std::span<const BoundLaunch> launches,
                            Events events) const {
  for (const BoundLaunch& launch : launches) {
    try {
      batch.Launch(
          *launch.built, launch.arguments, launch.range,
          events == kOnEach || &launch == &launches.front() || &launch == &launches.back());
    } catch (const GroupRefused& refusal) {
      ExplainRefusal(refusal, launch, Within(*launch.kernel));
    }
  }
}

}  // namespace malibench

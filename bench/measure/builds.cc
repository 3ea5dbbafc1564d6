#include "bench/measure/builds.h"

#include "bench/measure/sizing.h"
#include "kernels/catalogue.h"
#include "kernels/probes/probes.h"
#include "platform/opencl/missing_extension.h"

namespace malibench {
namespace {

decltype(Case::needs) NeedsAt(const Case& known, const Configuration& shape) {
  return [needs = known.needs, overflows = known.overflows,
          shape](const DeviceInfo& device) -> std::optional<std::string> {
    if (overflows && overflows(device, shape)) return "a small GPU has too few registers for it";
    return needs ? needs(device) : std::nullopt;
  };
}

void AddJobs(std::vector<BuildJob>& jobs, const Plan& plan, const Configuration& shape, bool seed,
             const decltype(Case::needs)& needs = {}) {
  const bool images = std::ranges::any_of(
      plan.Arrays(), [](const Array& array) { return array->storage == Storage::kImage; });
  for (const Kernel& kernel : KernelsIn(plan.AllSteps())) {
    const std::string options = kernel.program.options(shape);
    const auto known = std::ranges::find_if(jobs, [&](const BuildJob& job) {
      return job.kernel.name == kernel.name && job.kernel.program.file == kernel.program.file &&
             job.options == options;
    });
    if (known == jobs.end()) {
      jobs.push_back({kernel, options, seed, images, needs});
    } else {
      known->seed = known->seed || seed;
    }
  }
}

}  // namespace

std::vector<BuildJob> BuildJobs(const Selection& selection) {
  const bool everything = selection == Selection{};
  std::vector<BuildJob> jobs;
  for (const Cases& cases :
       {everything ? Catalogue() : Select(selection), everything ? SpatterSamples() : Cases{}}) {
    for (const Case& known : cases) {
      const Plan plan = known.plan(known.AwkwardParams());
      for (const Configuration& shape : known.space.seeds)
        AddJobs(jobs, plan, shape, true, known.needs);
      for (const Kernel& kernel :
           known.check == "reference" ? KernelsIn(plan.reference) : std::vector<Kernel>())
        jobs.push_back({kernel, kernel.program.options(plan.reference_config), /*seed=*/true});
      // Of a user's space that is larger, only the default is built.
      constexpr size_t kMostBuilds = 1000;
      for (const Configuration& shape :
           known.space.AllUpTo(kMostBuilds).value_or(known.space.seeds))
        AddJobs(jobs, plan, shape, false, NeedsAt(known, shape));
    }
  }
  if (!everything) return jobs;
  for (const Plan& probe : {PrintFormats(), Spin(1), GlobalOffset(),
                            RowBranch(Storage::kBuffer, true), RowBranch(Storage::kImage, true)}) {
    AddJobs(jobs, probe, ProbeShape(), true);
  }
  return jobs;
}

BuildResult NotBuilt(const BuildJob& job, BuildResult::Status status, const std::string& reason) {
  return {job.kernel.program.file, job.kernel.name, job.options, job.seed, status, reason};
}

BuildResult RunBuild(Device& device, const BuildJob& job) {
  if (job.images && device.profile().info.max_image_width == 0) {
    return NotBuilt(job, BuildResult::Status::kUnsupported, "the device has no images");
  }
  if (const auto lack = job.needs ? job.needs(device.profile().info) : std::nullopt)
    return NotBuilt(job, BuildResult::Status::kUnsupported, *lack);
  if (const auto lack = LackFor({.steps = {job.kernel}, .as_given = !job.kernel.origin.empty()},
                                device.profile().info))
    return NotBuilt(job, BuildResult::Status::kUnsupported, *lack);
  try {
    const BuiltKernel& built =
        device.Build(*job.kernel.program.source, job.options, job.kernel.name);
    BuildResult result = NotBuilt(job, BuildResult::Status::kBuilt, "");
    result.group_limit = built.group_limit;
    result.private_bytes = built.private_bytes;
    result.build_seconds = built.build_seconds;
    // Some drivers report one and the same amount for every kernel.
    if (built.private_bytes > 0)
      result.empty_private_bytes =
          device.Build("kernel void empty(global int* unused) {}", "", "empty").private_bytes;
    return result;
  } catch (const ClError& error) {
    const auto lack = MissingExtension(error.what(), device.profile().info);
    if (lack && !job.kernel.origin.empty())
      return NotBuilt(job, BuildResult::Status::kUnsupported, *lack);
    return NotBuilt(job, BuildResult::Status::kFailed, error.what());
  }
}

}  // namespace malibench

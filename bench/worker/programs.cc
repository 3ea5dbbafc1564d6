#include "bench/worker/programs.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "platform/vendors/mesa_compiler.h"

namespace malibench {
namespace {

constexpr const char* kEmptyKernel = "kernel void empty(global int* unused) {}";

// All of a small space, and of a large one the start of the climb.
std::vector<Configuration> LikelyShapes(const Profile& profile, const Case& bench_case,
                                        const Trial& trial) {
  if (trial.config) return {*trial.config};
  if (bench_case.space.moves.empty()) return {};
  const Space space = SpaceFor(profile, bench_case);
  if (auto shapes = space.Among(trial.last_winners); !shapes.empty()) return shapes;
  if (space.All().size() <= profile.behaviour.shapes_to_search) return space.All();
  std::vector<Configuration> shapes = space.seeds;
  for (const Configuration& seed : space.seeds) Append(shapes, space.Neighbours(seed));
  return shapes;
}

// What `body` writes to stderr, which then goes nowhere else.
std::string StderrOf(const std::function<void()>& body) {
  const Descriptor file = NamelessFile();
  const Descriptor original(dup(STDERR_FILENO));
  dup2(file.get(), STDERR_FILENO);
  body();
  dup2(original.get(), STDERR_FILENO);
  return ReadAt(file.get(), 0, kMiB);
}

}  // namespace

std::vector<ProgramBuild> ProgramsOf(const DeviceRig& rig, const Measurer& measurer,
                                     const std::vector<Trial>& trials) {
  const Profile& profile = rig.device.profile();
  std::set<std::pair<size_t, std::string>> seen;
  std::vector<ProgramBuild> programs;
  for (const Trial& trial : trials) {
    const Case& bench_case = measurer.CaseOf(trial);
    try {
      const Plan plan = bench_case.plan(rig.sizing.ParamsFor(bench_case));
      const std::string more = OptionsFor(profile, plan);
      const std::vector<Kernel> kernels = KernelsIn(plan.AllSteps());
      for (const Configuration& config : LikelyShapes(profile, bench_case, trial)) {
        for (const Kernel& kernel : kernels) {
          if (!config.Includes(kernel.variant)) continue;
          const std::string options = kernel.program.options(config) + more;
          if (seen.emplace(std::hash<std::string>()(*kernel.program.source), options).second)
            programs.push_back({kernel, options});
        }
      }
    } catch (const std::runtime_error&) {
      continue;  // Its trial will meet the same error, and record it.
    }
  }
  return programs;
}

double BuildCost(Device& device, const std::vector<ProgramBuild>& programs) {
  constexpr size_t kFew = 16;
  if (programs.size() < kFew) return 0;
  const auto seconds = [&](const ProgramBuild& one) {
    return RunBuild(device, *one.kernel.program.source, one.options, one.kernel.name)
        .build_seconds.value_or(0);
  };
  // The first build may also load the compiler.
  return std::min({seconds(programs.front()), seconds(programs.back())}) *
         static_cast<double>(programs.size());
}

uint32_t BuilderCount() {
  constexpr uint64_t kMost = 8;
  constexpr uint64_t kBytesEach = 768 * kMiB;
  if (const char* chosen = std::getenv("MALIBENCH_BUILDERS"))
    return static_cast<uint32_t>(std::min<uint64_t>(ParseCount(chosen).value_or(0), 4 * kMost));
  cpu_set_t cores;
  const uint64_t usable = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  const uint64_t count =
      std::min({kMost, usable - 1, AvailableHostMemoryBytes().value_or(0) / 2 / kBytesEach});
  // One alone would only do what the worker does.
  return count < 2 ? 0 : static_cast<uint32_t>(count);
}

BuildResult RunBuild(Device& device, const std::string& source, const std::string& options,
                     const std::string& kernel) {
  try {
    const BuiltKernel& built = device.Build(source, options, kernel);
    BuildResult result{.status = BuildResult::Status::kBuilt,
                       .group_limit = built.group_limit,
                       .private_bytes = built.private_bytes,
                       .build_seconds = built.build_seconds,
                       .local_bytes = built.local_bytes};
    // Some drivers report one and the same amount for every kernel.
    if (built.private_bytes > 0)
      result.empty_private_bytes = device.Build(kEmptyKernel, "", "empty").private_bytes;
    return result;
  } catch (const ClError& error) {
    return {.reason = error.what()};
  }
}

BuildResult BuildWithStatistics(Device& device, const std::string& source,
                                const std::string& options, const std::string& kernel) {
  const DeviceInfo& info = device.profile().info;
  if (!HasMesaMaliCompiler(info)) return RunBuild(device, source, options, kernel);
  // The empty kernel's figures must not come among this one's.
  StderrOf([&] { RunBuild(device, kEmptyKernel, "", "empty"); });
  // A program that has been built before prints nothing, so each gets a text of its own.
  static uint64_t serial = 0;
  const std::string alone = Format("{}\n// {}\n", WithOnlyKernel(source, kernel), ++serial);
  BuildResult result;
  const std::string printed = StderrOf([&] { result = RunBuild(device, alone, options, kernel); });
  if (result.status == BuildResult::Status::kBuilt) {
    result.mali = ParseMesaStatistics(printed, info.name);
  } else {
    StderrOf([&] { result = RunBuild(device, source, options, kernel); });
  }
  return result;
}

}  // namespace malibench

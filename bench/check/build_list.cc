#include "bench/check/build_list.h"

#include <tuple>

#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "kernels/catalogue.h"
#include "kernels/probes/probes.h"

namespace malibench {
namespace {

constexpr size_t kMostBuilds = 1000;  // Of one space.

class BuildLister {
 public:
  explicit BuildLister(const DeviceInfo& device) : device_(device) {}

  // A seed is one that every short search tries.
  void Add(const Plan& plan, const std::vector<Step>& steps, const Configuration& config, bool seed,
           std::optional<std::string> lack = {}, const Case* of_case = nullptr) {
    if (device_.max_image_width == 0 && Has(plan.Arrays(), Storage::kImage, &ArraySpec::storage))
      lack = "the device has no images";
    for (const Kernel& kernel : KernelsAt(steps, config)) {
      const auto why = lack ? lack : kernel.program.LackOf(device_);
      ListedBuild build{kernel.program,
                        {kernel.program.file, kernel.name, kernel.program.options(config), seed,
                         why ? BuildResult::Status::kUnsupported : BuildResult::Status::kFailed,
                         why.value_or("")}};
      if (of_case != nullptr) {
        build.result.name = of_case->name();
        build.result.config = config;
        build.distance =
            static_cast<size_t>(std::ranges::count_if(config.values, [&](const auto& one) {
              return !of_case->space.seeds[0].Includes({{one}});
            }));
      }
      ListedBuild* same = FindBy(builds, true, [&](const ListedBuild& one) {
        return one.result.kernel == kernel.name && one.result.file == build.result.file &&
               one.result.options == build.result.options &&
               *one.program.source == *kernel.program.source;
      });
      if (same == nullptr) same = &builds.emplace_back(build);
      build.result.seed = same->result.seed = same->result.seed || seed;
      if (same->result.name == build.result.name && build.distance < same->distance) *same = build;
    }
  }

  void AddCase(const Case& bench_case, const Plan& plan, const std::vector<Configuration>& configs,
               bool seeds) {
    for (const Configuration& config : configs) {
      const bool overflows =
          !seeds && bench_case.overflows && bench_case.overflows(device_, config);
      Add(plan, plan.AllSteps(), config, seeds,
          overflows ? "a small GPU has too few registers for it" : bench_case.LackOf(device_),
          &bench_case);
    }
  }

  std::vector<ListedBuild> builds;

 private:
  const DeviceInfo& device_;
};

std::vector<Configuration> EachValueNearDefault(const Space& space) {
  std::vector<Configuration> configs;
  for (const Axis& axis : space.axes) {
    for (const Value& value : axis.values) {
      const Configuration config = space.seeds[0].With(axis.name, value);
      if (configs.size() < kMostBuilds && space.Allows(config)) AddOnce(configs, config);
    }
  }
  return configs;
}

}  // namespace

std::vector<ListedBuild> ListBuilds(const Selection& selection, const DeviceInfo& device) {
  BuildLister lister(device);
  const bool everything = selection == Selection{};
  Cases cases = everything ? Catalogue() : Select(selection);
  if (everything) Append(cases, SpatterSamples());
  for (const Case& bench_case : cases) {
    const Plan plan = bench_case.SmallPlan();
    lister.AddCase(bench_case, plan, bench_case.space.seeds, /*seeds=*/true);
    if (plan.verification.check == CheckKind::kReference)
      lister.Add(plan, plan.verification.reference, plan.verification.reference_config, true);
    // Of a space that is larger, only the default is built.
    if (const auto all = bench_case.space.AllUpTo(kMostBuilds))
      lister.AddCase(bench_case, plan, *all, false);
  }
  if (!everything) return lister.builds;
  for (const Plan& probe : {PrintFormats(), Spin(1), GlobalOffset(),
                            RowBranch(Storage::kBuffer, true), RowBranch(Storage::kImage, true)})
    lister.Add(probe, probe.steps, ProbeShape(), true);
  return lister.builds;
}

std::vector<ListedBuild> ListBuildsOf(const Case& bench_case, const DeviceInfo& device) {
  BuildLister lister(device);
  const Plan plan = bench_case.SmallPlan();
  lister.AddCase(bench_case, plan, bench_case.space.seeds, /*seeds=*/true);
  lister.AddCase(
      bench_case, plan,
      bench_case.space.AllUpTo(kMostBuilds).value_or(EachValueNearDefault(bench_case.space)),
      false);
  return lister.builds;
}

std::vector<ListedBuild> NearestFirst(std::vector<ListedBuild> builds) {
  std::ranges::stable_sort(builds, {}, &ListedBuild::distance);
  return builds;
}

void ShowBuilding(const ListedBuild& listed, size_t done, size_t all) {
  ShowStatus(Format("[{}/{}] {} {}", done + 1, all, listed.result.kernel, listed.result.options));
}

BuildResult BuildListed(const ListedBuild& listed,
                        const std::function<BuildResult(const BuildRequest&)>& build) {
  const BuildResult& named = listed.result;
  BuildResult result;
  try {
    result = build({*listed.program.source, named.options, named.kernel});
  } catch (const WorkerDied& death) {
    result.reason = death.what();
  }
  std::tie(result.file, result.kernel, result.options, result.seed, result.name, result.config) =
      std::tie(named.file, named.kernel, named.options, named.seed, named.name, named.config);
  return result;
}

}  // namespace malibench

#include "report/answers/program_advice.h"

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

struct Saving {
  std::string advice;
  double seconds = 0;
  bool is_of_host = false;
};

using Launches = ProgramProfile::Launches;

std::string Lasting(double seconds) { return FormatTime(seconds * 1e9); }

std::string WhyNoLaunch(const ProgramProfile& profile) {
  if (profile.processes == 0)
    return "No launch was seen, since the library that watches did not load into the program. It "
           "may be linked statically, have raised privileges, or be of another architecture than "
           "malibench.";
  if (profile.threads == 0)
    return "The program never used OpenCL, as far as could be seen. It may need an option to use "
           "it, lack a library that it opens, or leave the work to a process that it did not start "
           "or whose environment it cleared.";
  if (profile.devices.empty())
    return Format(
        "The program asked for OpenCL, but made no queue and no launch, so it may have found no "
        "device that it accepts. It was offered {}. 'malibench devices' lists what this machine "
        "has. OpenCV takes another library from OPENCV_OPENCL_RUNTIME, and a CPU only with "
        "OPENCV_OPENCL_DEVICE=:CPU:.",
        profile.platforms.empty() ? "no platform" : Join(profile.platforms, " and "));
  return Format(
      "The program opened {}, but no launch was seen. It may have fallen back to its own "
      "code, or use command buffers.",
      profile.devices[0].name);
}

std::string NamesOfCostliest(std::vector<Launches> ranges) {
  constexpr size_t kMost = 3;
  std::vector<std::string> names =
      Mapped(ProgramProfile{.ranges = std::move(ranges)}.Kernels(), &Launches::kernel);
  const size_t others = names.size() - std::min(kMost, names.size());
  names.resize(names.size() - others);
  return Join(names, ", ") + (others > 0 ? Format(" and {} more", others) : "");
}

std::pair<uint64_t, double> CountAndSeconds(const std::vector<Launches>& ranges) {
  std::pair<uint64_t, double> sums;
  for (const Launches& one : ranges) sums = {sums.first + one.count, sums.second + one.seconds};
  return sums;
}

// The time for which it waited though the device had nothing to run, at least.
double IdleWaiting(const ProgramProfile& profile) {
  return std::max(0.0, profile.wait_seconds - profile.KernelSeconds() - profile.TransferSeconds());
}

std::optional<Saving> OfBuilds(const ProgramProfile& profile) {
  if (profile.builds_from_source == 0) return std::nullopt;
  const std::string evidence =
      Format("It built {} from source", Counted(profile.builds_from_source, "program"));
  if (profile.has_tuned_groups)
    return Saving{
        Format("{} in {}, since tuned groups need the caches of binaries to be off. "
               "They are worth it only if they save more than that.",
               evidence, Lasting(profile.build_seconds))};
  return Saving{
      evidence + (profile.saves_binaries
                      ? ", and asked for binaries, so it may keep them for its next start. "
                        "Profile it again to see."
                      : " and asked for no binary, so it builds on every start. Keep the "
                        "binaries, for clCreateProgramWithBinary."),
      profile.build_seconds, /*is_of_host=*/true};
}

std::optional<Saving> OfCopies(const ProgramProfile& profile) {
  ProgramProfile::Transfers all;
  for (const ProgramProfile::Transfers& one : profile.transfers) {
    if (one.kind != "create" && one.kind != "write" && one.kind != "read") continue;
    all = {"", all.calls + one.calls, 0, all.bytes + one.bytes, all.seconds + one.seconds};
  }
  if (all.bytes < kMiB) return std::nullopt;
  const std::string evidence = Format("It copies {} between the host and the device, in {}",
                                      FormatBytes(all.bytes), Counted(all.calls, "call"));
  if (std::ranges::all_of(profile.devices, &ProgramProfile::Device::shares_host_memory))
    return Saving{evidence +
                      ", though their memory is shared. Allocate with CL_MEM_ALLOC_HOST_PTR, and "
                      "map instead. In OpenCV, each change between Mat and UMat is such a copy.",
                  all.seconds};
  if (all.seconds <= profile.KernelSeconds() || profile.TimedLaunches() < profile.launches)
    return std::nullopt;
  return Saving{evidence +
                    ", which takes longer than its kernels. Keep the data on the device from "
                    "launch to launch.",
                all.seconds};
}

std::optional<Saving> OfWaits(const ProgramProfile& profile) {
  if (profile.launches < 10 || profile.launches_awaited < profile.launches / 5 * 4)
    return std::nullopt;
  const double idle = profile.wall_seconds - profile.KernelSeconds();
  return Saving{Format("It waits after {} of its {} launches, so the host and the device take "
                       "turns. Queue several launches before each wait or read.",
                       profile.launches_awaited, profile.launches),
                std::max(0.0, std::min(profile.wait_seconds, idle))};
}

std::optional<Saving> OfSmallLaunches(const ProgramProfile& profile) {
  const std::vector<Launches> small = Filtered(profile.ranges, [](const Launches& one) {
    return one.timed > 0 &&
           one.seconds / static_cast<double>(one.timed) < (one.work_items <= 1024 ? 500e-6 : 20e-6);
  });
  const auto [count, seconds] = CountAndSeconds(small);
  if (count < 100 || count < profile.launches / 2) return std::nullopt;
  return Saving{Format("Its launches are too small: {} of {} run for {} on average ({}). Give each "
                       "more work, or merge kernels.",
                       count, profile.launches, Lasting(seconds / static_cast<double>(count)),
                       NamesOfCostliest(small)),
                seconds + profile.enqueue_seconds + IdleWaiting(profile)};
}

std::optional<Saving> OfGroups(const ProgramProfile& profile) {
  const std::vector<Launches> open = Filtered(profile.ranges, &Launches::driver_chooses_group);
  const auto [count, seconds] = CountAndSeconds(open);
  if (count == 0 || profile.launches_changed > 0) return std::nullopt;
  return Saving{
      Format("The driver chooses the group size in {} of {} ({}). 'malibench capture', "
             "'tune' and 'apply' look for better ones, with no change to the program.",
             count, Counted(profile.launches, "launch", "launches"), NamesOfCostliest(open)),
      seconds};
}

std::vector<std::string> FaultsOf(const ProgramProfile& profile) {
  std::vector<std::string> lines;
  lines.reserve(profile.failed_builds.size());
  for (const ProgramProfile::FailedBuild& build : profile.failed_builds)
    lines.push_back(
        Format("A build failed{}, and the program may have gone on without that kernel. "
               "The log:\n{}",
               build.options.empty()
                   ? ""
                   : Format(" with the options '{}'", Excerpt(OneLine(build.options), 300)),
               build.log));
  for (const std::string& call : profile.failed_calls)
    lines.push_back(Format("A call failed: {}.", call));
  for (const ProgramProfile::Device& device : profile.devices) {
    if (device.is_cpu && profile.launches > 0)
      lines.push_back(
          Format("It used a CPU, {}, as {} OpenCL device. 'malibench devices' shows "
                 "whether there is a GPU.{}",
                 device.name, profile.devices.size() > 1 ? "one" : "its",
                 profile.devices.size() > 1 || profile.TimedLaunches() < profile.launches
                     ? ""
                     : Format(" A GPU could save at most the kernels' {}.",
                              Lasting(profile.KernelSeconds()))));
  }
  return lines;
}

}  // namespace

std::vector<std::string> ProgramAdvice(const ProgramProfile& profile) {
  std::vector<std::string> lines = FaultsOf(profile);
  if (profile.launches == 0) {
    lines.insert(lines.begin(), WhyNoLaunch(profile));
    return lines;
  }
  if (const double host = profile.HostSeconds().value_or(0); host > profile.wall_seconds / 2)
    lines.push_back(
        Format("Most of the run, {}, is the host's own work, with the program's start-up. No "
               "faster kernel can save that. If a step has no row under Kernels, a library may "
               "have run it on the CPU.",
               Lasting(host)));
  std::vector<Saving> savings;
  for (const auto& advise : {OfBuilds, OfCopies, OfWaits, OfSmallLaunches, OfGroups}) {
    if (const auto saving = advise(profile)) savings.push_back(*saving);
  }
  std::ranges::stable_sort(savings, std::greater(), &Saving::seconds);
  for (const Saving& saving : savings) {
    const double seconds = std::min(saving.seconds, profile.wall_seconds);
    const double share = seconds / profile.wall_seconds;
    // Launches with no time may have taken any.
    const bool is_bounded = saving.is_of_host || profile.TimedLaunches() >= profile.launches;
    lines.push_back(saving.advice +
                    (is_bounded && seconds > 0
                         ? Format(" That could save at most {}, {} of the run.", Lasting(seconds),
                                  share < 0.001 ? "under 0.1%" : "or " + FormatShare(share))
                         : ""));
  }
  return lines;
}

}  // namespace malibench

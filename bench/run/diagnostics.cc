#include "bench/run/diagnostics.h"

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/measure/builds.h"
#include "bench/measure/driver_probes.h"

namespace malibench {
namespace {

std::vector<std::string> Conclusions(const std::vector<ProbeResult>& probes) {
  const auto any = [&](std::string_view fault, std::string_view part = "") {
    return std::ranges::any_of(probes, [&](const ProbeResult& probe) {
      return probe.fault == fault && Contains(probe.name, part);
    });
  };
  const bool miscompile = any("values", "/optimised/") && !any("values", "/unoptimised/");
  std::vector<std::string> lines;
  if (miscompile) {
    lines.emplace_back(
        "Miscompile: the optimiser gets the even/odd row branch wrong, and -cl-opt-disable cures "
        "it.");
  } else if (any("values")) {
    lines.emplace_back("Wrong values are stored, and not through any one fault of the optimiser.");
  }
  if (any("printf")) {
    lines.emplace_back(
        "printf fault: kernels store the right values, but what they print is lost or wrong. "
        "Do not take it for the wrong branch.");
  }
  if (any("timer"))
    lines.emplace_back("The event timer cannot be trusted, so runs are timed on the host.");
  if (any("error")) lines.emplace_back("The driver could not run every probe.");
  if (!lines.empty()) return lines;
  lines.emplace_back("The driver works.");
  if (std::ranges::any_of(probes, [](const ProbeResult& probe) {
        return probe.status == "passed" && Contains(probe.detail, "callback");
      })) {
    lines.emplace_back(
        "printf arrived through a callback. Your own program may print nothing until it gives its "
        "context one too; docs/boards.md has the code.");
  }
  return lines;
}

}  // namespace

Diagnosis CheckDriver(Machine& machine, const FoundDevice& device, const Settings& settings) {
  Session session(machine, device, settings);
  Section lines{.heading = device.device.Title(), .table = {{"probe", "result", "detail"}}};
  std::vector<ProbeResult> probes;
  for (const std::string& name : ProbeNames()) {
    ProbeResult probe{name, "failed", "error"};
    try {
      probe = ReplyAs<ProbeResult>(session.Ask({{"op", "probe"}, {"name", name}}));
    } catch (const WorkerDied& death) {
      probe.detail = death.what();
    }
    if (probe.fault == "error") session.Renew();
    lines.table.push_back({name, probe.status == "failed" ? "FAILED" : probe.status, probe.detail});
    probes.push_back(probe);
  }
  const bool passed = std::ranges::count(probes, "failed", &ProbeResult::status) == 0;
  const std::vector<std::string> verdict = Conclusions(probes);
  return {{lines, {"Verdict", verdict}},
          {{"device", device.device.Title()},
           {"passed", passed},
           {"probes", probes},
           {"verdict", verdict}},
          passed};
}

Diagnosis CompileKernels(Machine& machine, const FoundDevice& device, const Settings& settings) {
  Session session(machine, device, settings);
  const std::vector<BuildJob> jobs = BuildJobs(settings.selection);
  Section table{.heading = device.device.Title(),
                .table = {{"kernel", "options", ">group limit", ">private bytes", ">build", ""}}};
  Section failures{"Failures"};
  std::vector<BuildResult> builds;
  size_t spills = 0;
  for (const BuildJob& job : jobs) {
    ShowStatus(
        Format("[{}/{}] {} {}", builds.size() + 1, jobs.size(), job.kernel.name, job.options));
    BuildResult build;
    try {
      build = ReplyAs<BuildResult>(session.Ask({{"op", "build"}, {"index", builds.size()}}));
    } catch (const WorkerDied& death) {
      build = NotBuilt(job, "failed", death.what());
    }
    const auto number = [](std::optional<uint64_t> value) {
      return value ? std::to_string(*value) : "";
    };
    table.table.push_back({build.kernel, build.options, number(build.group_limit),
                           number(build.private_bytes),
                           build.build_seconds ? FormatTime(*build.build_seconds * 1e9) : "",
                           build.status == "built" ? "" : build.status});
    if (build.status == "failed")
      failures.lines.push_back(Format("{} {}: {}", build.kernel, build.options, build.reason));
    spills += build.private_bytes > 0 ? 1 : 0;
    builds.push_back(build);
  }
  const bool passed = failures.lines.empty();
  const std::string summary =
      Format("{} of {} built. {} use private memory, which on a Mali means that registers spill.",
             std::ranges::count(builds, "built", &BuildResult::status), builds.size(), spills);
  return {{table, failures, {"Summary", {summary}}},
          {{"device", device.device.Title()}, {"passed", passed}, {"kernels", builds}},
          passed};
}

}  // namespace malibench

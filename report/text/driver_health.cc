#include "report/text/driver_health.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "model/results/outcome.h"
#include "report/answers/blame.h"
#include "report/answers/capture_verdict.h"
#include "report/answers/cliffs.h"
#include "report/text/desk_findings.h"

namespace malibench {
namespace {

std::vector<std::string> ProbeVerdict(const std::vector<ProbeResult>& probes) {
  using Fault = ProbeResult::Fault;
  const auto any = [&](Fault fault, std::string_view part = "") {
    return std::ranges::any_of(probes, [&](const ProbeResult& probe) {
      return probe.fault == fault && Contains(probe.name, part);
    });
  };
  const bool miscompile =
      any(Fault::kValues, "/optimised/") && !any(Fault::kValues, "/unoptimised/");
  std::vector<std::string> lines;
  if (miscompile) {
    lines.emplace_back(
        "Miscompile: the optimiser gets the even/odd row branch wrong, and -cl-opt-disable cures "
        "it.");
  } else if (any(Fault::kValues)) {
    lines.emplace_back("Wrong values are stored, and not through any one fault of the optimiser.");
  }
  if (any(Fault::kPrintf)) {
    lines.emplace_back(
        "printf fault: kernels store the right values, but what they print is lost or wrong. "
        "Do not take it for the wrong branch.");
  }
  if (any(Fault::kTimer))
    lines.emplace_back("The event timer cannot be trusted, so runs are timed on the host.");
  if (any(Fault::kError)) lines.emplace_back("The driver could not run every probe.");
  if (!lines.empty()) return lines;
  lines.emplace_back("The driver works.");
  if (std::ranges::any_of(probes, [](const ProbeResult& probe) {
        return probe.status == ProbeResult::Status::kPassed && Contains(probe.detail, "callback");
      })) {
    lines.emplace_back(
        "printf arrived through a callback. Your own program may print nothing until it gives its "
        "context one too; docs/boards.md has the code.");
  }
  return lines;
}

Document ProbesDocument(const std::string& heading, const std::vector<ProbeResult>& probes) {
  Section section{.heading = heading, .table = {{"probe", "result", "detail"}}};
  for (const ProbeResult& probe : probes) {
    const bool failed = probe.status == ProbeResult::Status::kFailed;
    section.table.push_back({probe.name, failed ? "FAILED" : NameOf(probe.status), probe.detail});
  }
  return {section, {"Verdict", ProbeVerdict(probes)}};
}

Document BuildsDocument(const std::string& heading, const std::vector<BuildResult>& builds,
                        const std::string& gpu) {
  using Status = BuildResult::Status;
  const auto number = [](std::optional<uint64_t> value) {
    return value ? std::to_string(*value) : "";
  };
  Section section{.heading = heading,
                  .table = {{"kernel", "options", ">group limit", ">private bytes", ">build", ""}}};
  Section failures{"Failures"};
  size_t with_private = 0;
  for (const BuildResult& build : builds) {
    section.table.push_back({build.kernel, build.options, number(build.group_limit),
                             number(build.private_bytes),
                             build.build_seconds ? FormatTime(*build.build_seconds * 1e9) : "",
                             build.status == Status::kBuilt ? "" : NameOf(build.status)});
    if (build.status == Status::kFailed)
      failures.lines.push_back(Format("{} {}: {}", build.kernel, build.options, build.reason));
    with_private += build.private_bytes > build.empty_private_bytes.value_or(0) ? 1 : 0;
  }
  const std::string summary = Format(
      "{} of {} built. {}", std::ranges::count(builds, Status::kBuilt, &BuildResult::status),
      builds.size(),
      with_private == 0
          ? "The driver reports no more private memory for any than for an empty kernel."
          : Format("The driver reports more private memory for {} than for an empty kernel. That "
                   "holds arrays, or registers that spill.",
                   with_private));
  Document document = {section, failures};
  Append(
      document,
      DescribeMaliBuilds(
          Filtered(builds, [](const BuildResult& one) { return one.mali.has_value(); }), gpu, 0));
  document.push_back({"Summary", {summary}});
  return document;
}

std::string GpuOf(const Diagnosis& diagnosis) {
  return diagnosis.target ? diagnosis.target->model : Words(diagnosis.device + " GPU")[0];
}

std::vector<std::string> FirstLinesOf(const std::string& log) {
  constexpr size_t kMost = 12;
  std::vector<std::string> lines = Split(Trim(log), '\n');
  if (lines.size() <= kMost) return lines;
  lines.resize(kMost - 1);
  lines.emplace_back("There are more, which --json shows.");
  return lines;
}

Document KernelDocument(const std::string& heading, const Diagnosis& diagnosis) {
  const auto& probes = std::get<std::vector<ProbeResult>>(diagnosis.results);
  Document document = {
      {heading,
       {Format("{}, at its default configuration{}.", diagnosis.user_case,
               probes.empty() ? "" : Format(", against {}", CheckedAgainst(diagnosis.check)))}}};
  if (!diagnosis.desk.empty())
    document[0].lines.push_back(Format("This machine's device is {}.", diagnosis.desk));
  const auto warned = std::ranges::find_if(
      probes, [](const ProbeResult& probe) { return !probe.warnings.empty(); });
  if (warned != probes.end())
    document.push_back({"The compiler's warnings", FirstLinesOf(warned->warnings)});
  std::string last_printed;
  for (const ProbeResult& probe : probes) {
    std::string result =
        probe.status == ProbeResult::Status::kPassed ? "passed" : "FAILED: " + probe.detail;
    if (!probe.rounding.empty()) result += Format(", but for rounding: {}", probe.rounding);
    if (!probe.non_finite.empty()) result += Format("\nIt {}.", probe.non_finite);
    if (!probe.non_finite_input.empty())
      result += Format("\nIts input {} holds a NaN or an infinity.", probe.non_finite_input);
    for (const std::string& line : Split(Format("{}: {}", probe.name, Trim(result)), '\n'))
      document[0].lines.push_back(line);
    if (probe.printed.empty()) continue;
    const bool again = std::exchange(last_printed, probe.printed) == probe.printed;
    document.push_back({"Printed by " + probe.name, again ? std::vector<std::string>{"The same."}
                                                          : Split(Trim(probe.printed), '\n')});
  }
  if (diagnosis.oclgrind) document.push_back(DescribeOclgrind(*diagnosis.oclgrind));
  if (diagnosis.target) Append(document, DescribeTarget(diagnosis, diagnosis.target->builds));
  document.push_back({"Verdict", KernelVerdict(diagnosis, probes)});
  return document;
}

// For one of many captured launches that has passed.
Document BriefDocument(const std::string& heading, const Diagnosis& diagnosis,
                       const ProbeResult& replay) {
  const OclgrindReport report = diagnosis.oclgrind.value_or(OclgrindReport());
  return {
      {diagnosis.place == 0 ? heading : "",
       {Format(
           "Launch {}, {}: {}.{} Oclgrind {}.", diagnosis.recorded_launch.value(),
           diagnosis.user_case,
           replay.rounding.empty() ? "as recorded" : "it differs by rounding: " + replay.rounding,
           replay.non_finite.empty() ? "" : Format(" It {}.", replay.non_finite),
           report.launches_run == 0
               ? "did not check it"
               : Format("found no fault in {} of {} groups{}", report.groups_run, report.groups,
                        report.not_checked.empty() ? "" : ", with some checks left out"))}}};
}

Json HealthJson(const std::vector<ProbeResult>& probes) {
  return {{"probes", probes}, {"verdict", ProbeVerdict(probes)}};
}

Json HealthJson(const std::vector<BuildResult>& builds) { return {{"kernels", builds}}; }

}  // namespace

Document DescribeDiagnosis(const Diagnosis& diagnosis) {
  const std::string heading =
      (diagnosis.board.empty() ? "" : diagnosis.board + ": ") + diagnosis.device;
  if (const ProbeResult* replay = ReplayOf(diagnosis);
      replay != nullptr && diagnosis.count > 1 && !diagnosis.target && diagnosis.Passed())
    return BriefDocument(heading, diagnosis, *replay);
  if (const auto* probes = std::get_if<std::vector<ProbeResult>>(&diagnosis.results))
    return diagnosis.user_case.empty() ? ProbesDocument(heading, *probes)
                                       : KernelDocument(heading, diagnosis);
  const auto& builds = std::get<std::vector<BuildResult>>(diagnosis.results);
  if (!diagnosis.target) return BuildsDocument(heading, builds, GpuOf(diagnosis));
  Document document = {
      {heading,
       {diagnosis.user_case.empty() ? "The built-in kernels." : diagnosis.user_case + "."}}};
  Append(document, DescribeTarget(diagnosis, builds));
  return document;
}

Json DiagnosisAsJson(const Diagnosis& diagnosis) {
  Json json =
      std::visit([](const auto& results) { return HealthJson(results); }, diagnosis.results);
  const auto* probes = std::get_if<std::vector<ProbeResult>>(&diagnosis.results);
  if (!diagnosis.user_case.empty()) json["name"] = diagnosis.user_case;
  if (!diagnosis.user_case.empty() && probes != nullptr)
    json.update({{"check", diagnosis.check}, {"verdict", KernelVerdict(diagnosis, *probes)}});
  if (diagnosis.recorded_launch) json["launch"] = *diagnosis.recorded_launch;
  if (diagnosis.oclgrind) json["oclgrind"] = *diagnosis.oclgrind;
  if (const auto& target = diagnosis.target) {
    json["for"] = {{"model", target->model},
                   {"broken_limits", target->broken_limits},
                   {"doubts", target->doubts},
                   {"not_checked", target->not_checked},
                   {"builds_left", target->builds_left}};
    if (probes != nullptr) json["kernels"] = target->builds;
  }
  if (const auto builds = json.value("kernels", std::vector<BuildResult>());
      std::ranges::any_of(builds, [](const BuildResult& one) { return one.mali.has_value(); }))
    json.update({{"advice", RegisterAdvice(builds, GpuOf(diagnosis))}, {"figures", kMesaCaveat}});
  if (!diagnosis.second_inputs_fault.empty())
    json["second_inputs_fault"] = diagnosis.second_inputs_fault;
  json["device"] = diagnosis.device;
  json["passed"] = diagnosis.Passed();
  if (!diagnosis.board.empty()) json["host"] = diagnosis.board;
  return json;
}

}  // namespace malibench

#include "report/text/desk_findings.h"

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "report/answers/cliffs.h"

namespace malibench {
namespace {

void AddClauses(const char* start, const std::vector<std::string>& clauses, Section& section) {
  for (const std::string& clause : clauses)
    section.lines.push_back(Format("{}: {}{}", start, clause, clause.ends_with('.') ? "" : "."));
}

// The words that every build's options have, if they are too many to repeat in each row.
std::vector<std::string> SharedOptions(const std::vector<BuildResult>& builds) {
  if (builds.empty() || builds[0].options.size() <= 40) return {};
  return Filtered(Words(builds[0].options), [&](const std::string& word) {
    return std::ranges::all_of(
        builds, [&](const BuildResult& build) { return Has(Words(build.options), word); });
  });
}

}  // namespace

Section DescribeOclgrind(const OclgrindReport& report) {
  Section section{"Oclgrind"};
  for (const KernelFault& fault : report.faults)
    section.lines.push_back((fault.meant ? "Allowed by the manifest: " : "FAULT: ") + fault.text);
  if (report.launches_run > 0)
    section.lines.push_back(report.Coverage() +
                            (report.HasFault() ? "" : " It found no fault in what it ran."));
  AddClauses("Not checked", report.not_checked, section);
  return section;
}

Document DescribeTarget(const Diagnosis& diagnosis, const std::vector<BuildResult>& builds) {
  const TargetReport& report = diagnosis.target.value();
  Section limits{"Limits"};
  AddClauses("FAULT", report.broken_limits, limits);
  if (report.broken_limits.empty() && !diagnosis.user_case.empty())
    limits.lines.push_back(Format(
        "Its default configuration breaks no limit that Arm's driver is known to have on a {}.",
        report.model));
  AddClauses("In doubt", report.doubts, limits);
  AddClauses("Not checked", report.not_checked, limits);
  Document document = {limits};
  Append(document, DescribeMaliBuilds(builds, report.model, report.builds_left));
  return document;
}

Document DescribeMaliBuilds(const std::vector<BuildResult>& builds, const std::string& gpu,
                            uint64_t builds_left) {
  Section table{.heading = "Mesa's compiler",
                .lines = {kMesaCaveat},
                .table = {{"kernel", "options", ">instructions", ">registers", ">occupancy",
                           ">spills", ">fills", ">private bytes", "busiest unit", ""}}};
  Section advice{"Advice", RegisterAdvice(builds, gpu)};
  Section unbuilt{"Without figures"};
  const std::vector<std::string> shared = SharedOptions(builds);
  if (!shared.empty()) table.lines.push_back(Format("Each build has {}.", Join(shared, " ")));
  for (const BuildResult& build : builds) {
    const std::string options = Join(
        Filtered(Words(build.options), [&](const std::string& word) { return !Has(shared, word); }),
        " ");
    const bool is_built = build.status == BuildResult::Status::kBuilt;
    if (build.mali) {
      const MaliStatistics& mali = *build.mali;
      table.table.push_back({build.kernel, options, std::to_string(mali.instructions),
                             mali.registers ? std::to_string(*mali.registers) : "",
                             Format("{:.0f}%", 100 * mali.occupancy), std::to_string(mali.spills),
                             std::to_string(mali.fills),
                             build.private_bytes > 0U ? std::to_string(*build.private_bytes) : "",
                             mali.bound_by.value_or(""), is_built ? "" : build.reason});
    } else {
      unbuilt.lines.push_back(
          Format("{}: {}{}.", Trim(build.kernel + " " + options),
                 build.status == BuildResult::Status::kFailed ? "FAILED: " : "",
                 is_built ? "it builds, but Mesa gave no figures that are surely its own"
                          : FirstError(build.reason)));
    }
  }
  if (builds_left > 0)
    advice.lines.push_back(
        Format("The budget allowed {} of {} builds. 'compile --for' with a larger --budget makes "
               "more.",
               builds.size(), builds.size() + builds_left));
  return {table.table.size() > 1 ? table : Section(), unbuilt, advice};
}

}  // namespace malibench

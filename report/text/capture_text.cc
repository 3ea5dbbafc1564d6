#include "base/format.h"
#include "base/lists.h"
#include "base/units.h"
#include "report/answers/capture_verdict.h"
#include "report/answers/program_advice.h"
#include "report/text/program_text.h"

namespace malibench {
namespace {

using CapturedRow = CaptureSummary::Launch;

std::optional<double> ShareKept(const CaptureSummary& capture) {
  double kept = 0;
  for (const CapturedRow& one : capture.launches) kept += one.manifest.empty() ? 0 : one.seconds;
  const double all = capture.profile.KernelSeconds();
  return all > 0 ? std::optional(kept / all) : std::nullopt;
}

Section NotCaptured(const CaptureSummary& capture, size_t most_rows) {
  Section section{"Not captured"};
  std::map<std::pair<std::string, std::string>, size_t> repeats;
  for (const CapturedRow& one : capture.launches) {
    if (!one.why_not.empty()) ++repeats[{one.kernel, one.why_not}];
  }
  for (const CapturedRow& one : capture.launches) {
    const size_t alike = std::exchange(repeats[{one.kernel, one.why_not}], 0);
    if (alike > 0)
      section.lines.push_back(Format("{}, launch {}{}: {}{}", one.kernel, one.first,
                                     alike > 1 ? Format(" and {} more", alike - 1) : "",
                                     one.why_not, one.why_not.ends_with('.') ? "" : "."));
  }
  if (const size_t all = section.lines.size(); all > most_rows) {
    section.lines.resize(most_rows);
    section.lines.push_back(Format("--json lists the other {}.", all - most_rows));
  }
  return section;
}

Section KeptManifests(const CaptureSummary& capture, size_t most_rows) {
  Section section{"Manifests",
                  {"These times are observed, and not checked. A launch is tunable if the driver "
                   "chooses its group size."},
                  {{"manifest", "range", ">launches", ">time", "tunable"}}};
  for (const CapturedRow& one : capture.launches) {
    if (!one.manifest.empty() && section.table.size() <= most_rows)
      section.table.push_back(
          {one.manifest, Format("{}", fmt::join(one.range, "x")), std::to_string(one.count),
           one.seconds > 0 ? FormatTime(one.seconds * 1e9) : "", one.is_tunable ? "yes" : "no"});
  }
  if (capture.Kept() > most_rows)
    section.lines.push_back(
        Format("These are the {} costliest. The folder's README.txt lists all.", most_rows));
  return section;
}

Section FirstNonFinite(const CaptureSummary& capture) {
  std::vector<CapturedRow> launches = capture.launches;
  std::ranges::sort(launches, {}, &CapturedRow::first);
  NonFiniteTrace trace;
  for (const CapturedRow& one : launches) {
    if (!one.manifest.empty())
      trace.Add(one.first, one.manifest, one.non_finite, one.non_finite_input);
  }
  return {"Not finite", trace.Sentences()};
}

// In a table, so that no command is broken over lines.
Section NextSteps(const CaptureSummary& capture) {
  Section section{"Next", {}, {{"to", "run"}}};
  const std::string manifest = " --manifest " + ShellQuote(capture.folder);
  std::string place = capture.profile.board.empty() ? "" : " --on " + capture.profile.board;
  if (!capture.library.empty())
    place += " --env MALIBENCH_OPENCL_LIBRARY=" + ShellQuote(capture.library);
  if (capture.device) place += Format(" --device {}", *capture.device);
  if (Has(capture.launches, true, &CapturedRow::is_tunable)) {
    section.table.push_back(
        {"look for better groups", Format("malibench tune{}{} --out tuned.json", manifest, place)});
  } else {
    section.lines.emplace_back(
        "The program gives each of these its group, so 'apply' would have nothing to change.");
  }
  section.table.push_back({"check another device's output", "malibench check" + manifest});
  section.table.push_back({"time them, for compare", "malibench run" + manifest + " --rounds 10"});
  return section;
}

}  // namespace

Document DescribeCapture(const CaptureSummary& capture, size_t most_rows) {
  const ProgramProfile& profile = capture.profile;
  Section summary{
      "The capture",
      {Format("The program made {}, and {}.", Counted(profile.launches, "launch", "launches"),
              DescribeEnd(profile.wait_status))}};
  if (profile.launches == 0) Append(summary.lines, ProgramAdvice(profile));
  if (capture.Kept() == 0) return {summary, NotCaptured(capture, most_rows)};
  const auto share = ShareKept(capture);
  summary.lines.push_back(
      Format("{} holds {} of {}{}. A launch is kept only if its replay gives what the program got.",
             capture.folder, capture.Kept(),
             Counted(capture.launches.size(), "distinct launch", "distinct launches"),
             share ? Format(", and {} of the kernels' time", FormatShare(*share)) : ""));
  for (const CapturedRow& one : capture.launches) {
    if (one.stands_for_others && one.count > 1)
      summary.lines.push_back(
          Format("{} is the first of {} further launches whose arguments vary. It stands for all "
                 "of their time, and may not be typical.",
                 one.manifest, one.count));
  }
  summary.lines.push_back(
      Format("The folder takes {}. It holds the program's sources and your data, so only you may "
             "read it. Look before you share it.",
             FormatBytes(capture.bytes)));
  return {summary, KeptManifests(capture, most_rows), NotCaptured(capture, most_rows),
          FirstNonFinite(capture), NextSteps(capture)};
}

Json CaptureAsJson(const CaptureSummary& capture) {
  Json json = {{"folder", capture.folder},
               {"bytes", capture.bytes},
               {"launches", capture.profile.launches},
               {"captured", Json::array()},
               {"not_captured", Json::array()}};
  WriteField(json, "share_of_time", ShareKept(capture));
  if (capture.profile.launches == 0) json["advice"] = ProgramAdvice(capture.profile);
  for (const CapturedRow& one : capture.launches) {
    Json row = {{"kernel", one.kernel},
                {"launch", one.first},
                {"launches", one.count},
                {"seconds", one.seconds},
                {"global_size", one.range}};
    row.update(one.manifest.empty() ? Json{{"reason", one.why_not}}
                                    : Json{{"manifest", one.manifest},
                                           {"tunable", one.is_tunable},
                                           {"stands_for_others", one.stands_for_others}});
    if (!one.non_finite.empty()) row["non_finite"] = one.non_finite;
    json[one.manifest.empty() ? "not_captured" : "captured"].push_back(row);
  }
  return json;
}

}  // namespace malibench

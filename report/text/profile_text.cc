#include <sys/wait.h>

#include <cstring>

#include "base/format.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/units.h"
#include "report/answers/program_advice.h"
#include "report/text/program_text.h"

namespace malibench {
namespace {

constexpr const char* kObserved =
    "These times are observed in one run, and no output was checked. They are not benchmarks.";

std::string TimeIfAny(double seconds, uint64_t timed) {
  return timed > 0 ? FormatTime(seconds * 1e9) : "";
}

Section WhereTimeWent(const ProgramProfile& profile) {
  Section section{"Where the time went", {}, {{"", ">time", ">of the run"}}};
  const auto add = [&](const char* what, double seconds) {
    section.table.push_back(
        {what, FormatTime(seconds * 1e9), FormatShare(seconds / profile.wall_seconds)});
  };
  add("starting OpenCL", profile.start_seconds);
  add("building", profile.build_seconds);
  add("enqueuing", profile.enqueue_seconds);
  add("waiting for the device", profile.wait_seconds);
  if (const auto host = profile.HostSeconds()) add("the host's own work", *host);
  section.table.emplace_back();
  if (profile.TimedLaunches() > 0)
    add(profile.TimedLaunches() < profile.launches ? "meanwhile, the timed kernels"
                                                   : "meanwhile, kernels",
        profile.KernelSeconds());
  if (profile.TransferSeconds() > 0) add("meanwhile, copies and maps", profile.TransferSeconds());
  if (profile.threads > 1)
    section.lines.push_back(
        Format("{} threads called OpenCL, and their times are added up. {}", profile.threads,
               profile.HostSeconds() ? "The host's own work is therefore at least what is shown."
                                     : "The time of the host's own work is not known."));
  return section;
}

Section KernelsTable(const ProgramProfile& profile) {
  Section section{
      "Kernels", {}, {{"kernel", ">launches", ">time", ">each", ">share", "group size from"}}};
  uint64_t untimed = 0;
  for (const ProgramProfile::Launches& one : profile.Kernels()) {
    untimed += one.count - std::min(one.count, one.timed);
    section.table.push_back(
        {Excerpt(one.kernel), std::to_string(one.count), TimeIfAny(one.seconds, one.timed),
         TimeIfAny(one.seconds / static_cast<double>(one.timed), one.timed),
         one.seconds > 0 ? FormatShare(one.seconds / profile.KernelSeconds()) : "",
         !one.driver_chooses_group      ? "the program"
         : profile.launches_changed > 0 ? "the tuning or the driver"
                                        : "the driver"});
  }
  if (profile.launches_changed > 0 || profile.has_tuned_groups)
    section.lines.push_back(Format("{} of the {} launches had a tuned group.",
                                   profile.launches_changed, profile.launches));
  if (untimed > 0)
    section.lines.push_back(
        Format("{} of the launches have no time, since the program ended first or the driver gave "
               "none that could be right.",
               untimed));
  return section;
}

Section TransfersTable(const ProgramProfile& profile) {
  Section section{"Copies and maps", {}, {{"kind", ">calls", ">bytes", ">time"}}};
  for (const ProgramProfile::Transfers& one : profile.transfers)
    section.table.push_back({one.kind, std::to_string(one.calls),
                             one.bytes > 0 ? FormatBytes(one.bytes) : "",
                             TimeIfAny(one.seconds, one.timed)});
  return profile.transfers.empty() ? Section() : section;
}

}  // namespace

std::string DescribeEnd(int wait_status) {
  if (!WIFSIGNALED(wait_status) ||
      !Has(std::array{SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM}, WTERMSIG(wait_status)))
    return DescribeExit(wait_status);
  return Format("was ended by signal {} ({})", WTERMSIG(wait_status),
                strsignal(WTERMSIG(wait_status)));
}

Document DescribeProfile(const ProgramProfile& profile) {
  const std::string devices = Join(Mapped(profile.devices, &ProgramProfile::Device::name), " and ");
  Document document = {
      {profile.board.empty() ? "The program" : "The program, on " + profile.board,
       {Format("It ran for {}, made {}{}, and {}.", FormatTime(profile.wall_seconds * 1e9),
               Counted(profile.launches, "launch", "launches"),
               devices.empty() ? "" : " on " + devices, DescribeEnd(profile.wait_status))}}};
  if (profile.launches > 0) {
    document[0].lines.emplace_back(kObserved);
    Append(document, {WhereTimeWent(profile), KernelsTable(profile), TransfersTable(profile)});
  }
  Section& advice = document.emplace_back(Section{"Advice"});
  for (const std::string& one : ProgramAdvice(profile)) Append(advice.lines, Split(one, '\n'));
  if (advice.lines.empty()) advice.lines = {"None of the usual causes of a slow program was seen."};
  return document;
}

Json ProfileAsJson(const ProgramProfile& profile) {
  const int status = profile.wait_status;
  Json json = {{"times", kObserved},
               {"checked", false},
               {"exit_code", WIFSIGNALED(status) ? Json() : Json(WEXITSTATUS(status))},
               {"signal", WIFSIGNALED(status) ? Json(WTERMSIG(status)) : Json()},
               {"devices", Mapped(profile.devices, &ProgramProfile::Device::name)},
               {"wall_seconds", profile.wall_seconds},
               {"start_seconds", profile.start_seconds},
               {"build_seconds", profile.build_seconds},
               {"enqueue_seconds", profile.enqueue_seconds},
               {"wait_seconds", profile.wait_seconds},
               {"threads", profile.threads},
               {"launches", profile.launches},
               {"launches_changed", profile.launches_changed},
               {"advice", ProgramAdvice(profile)},
               {"kernels", Json::array()},
               {"transfers", Json::array()}};
  WriteField(json, "host_seconds", profile.HostSeconds());
  if (!profile.board.empty()) json["host"] = profile.board;
  const auto seconds = [](const auto& one) { return one.timed > 0 ? Json(one.seconds) : Json(); };
  for (const ProgramProfile::Launches& one : profile.Kernels())
    json["kernels"].push_back({{"name", one.kernel},
                               {"launches", one.count},
                               {"timed", one.timed},
                               {"seconds", seconds(one)},
                               {"driver_chooses_group", one.driver_chooses_group}});
  for (const ProgramProfile::Transfers& one : profile.transfers)
    json["transfers"].push_back({{"kind", one.kind},
                                 {"calls", one.calls},
                                 {"timed", one.timed},
                                 {"bytes", one.bytes},
                                 {"seconds", seconds(one)}});
  return json;
}

}  // namespace malibench

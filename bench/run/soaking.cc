#include "bench/run/soaking.h"

#include <unistd.h>

#include <algorithm>

#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/seating.h"

namespace malibench {
namespace {

using Logs = std::vector<SoakLog>;

std::string SoakStatus(const Run& run, const Logs& logs, double total) {
  std::vector<std::string> parts;
  parts.reserve(logs.size());
  for (size_t seat = 0; seat < logs.size(); ++seat) {
    const std::string& name = run.soaks[seat].name;
    const Measurement& row = *run.Measured(name);
    const double first = logs[seat].on_host() ? row.host_time : row.Time();
    parts.push_back(
        Format("{} at {:.0f}%", name, 100 * first / logs[seat].latest().series.back().time));
  }
  const Soak& soak = logs[0].latest();
  const SoakPoint& now = soak.series.back();
  if (now.gpu_mhz) parts.push_back(Format("{:.0f} MHz", *now.gpu_mhz));
  if (now.celsius) parts.push_back(Format("{:.0f} °C", *now.celsius));
  if (now.watts) parts.push_back(FormatFigure(*now.watts) + " W");
  return Format("[{} of {}] {}", FormatDuration(std::min(total, soak.Seconds())),
                FormatDuration(total), Join(parts, ", "));
}

void RecordFault(Run& run, const Logs& logs, size_t seat, NotMeasured fault) {
  const std::string& name = run.soaks.at(seat).name;
  const Soak& soak = logs.at(seat).latest();
  const auto celsius = soak.series.empty() ? std::nullopt : soak.series.back().celsius;
  fault.reason = Format("after a soak of {}{}: {}", FormatDuration(soak.Seconds()),
                        celsius ? Format(", at {:.0f} °C", *celsius) : "", fault.reason);
  std::ranges::find(run.outcomes, name, &Outcome::name)->result = fault;
  run.stopped = Format(
      "{} {}", name, fault.status == NotMeasured::kWrongResult ? "gave a wrong result" : "failed");
}

bool IsSoundSeries(const std::vector<SoakPoint>& points, const std::vector<double>& device_times) {
  return !points.empty() && std::ranges::all_of(points, &SoakPoint::IsSound) &&
         (device_times.empty() || device_times.size() == points.size()) &&
         std::ranges::all_of(device_times, SoakPoint::IsSoundTime);
}

// The run gets points only at a check, so however the soak ends, it holds no unchecked one.
void TakeIn(Run& run, Logs& logs, const StretchReport& report, bool is_last) {
  bool matches = report.points.size() == logs.size() && report.device_times.size() == logs.size() &&
                 (report.checked || !is_last);
  for (size_t seat = 0; matches && seat < logs.size(); ++seat) {
    matches = IsSoundSeries(report.points[seat], report.device_times[seat]) &&
              logs[seat].latest().series.size() + report.points[seat].size() <= kMaxSoakPoints;
  }
  if (!matches)
    throw ConnectionLost("the worker's reply does not match the soak that it was given.");
  for (size_t seat = 0; seat < logs.size(); ++seat) {
    logs[seat].Add(report.points[seat], report.device_times[seat]);
    if (report.checked) logs[seat].Vouch(run.soaks[seat]);
  }
}

}  // namespace

void RunSoak(Session& session, Run& run, const std::function<void()>& save) {
  // The device rests between two stretches.
  constexpr double kStretchSeconds = 2;
  constexpr double kLogSeconds = 10;
  const double total = run.settings.soak_seconds.value_or(0);
  Stretch stretch;
  // Finding the shapes has warmed it.
  if (const auto celsius = run.board.Celsius()) stretch.cool_celsius = *celsius + 1;
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.measured() == nullptr || run.IsLimit(outcome.name())) continue;
    stretch.entrants.push_back(EntrantFor(run, outcome.name()));
    run.soaks.push_back({.name = outcome.name(), .rail = run.board.power_rail.value_or("")});
  }
  if (run.soaks.empty()) return;
  run.complete = false;
  save();
  ShowStatus("Starting the soak");
  Logs logs(run.soaks.size());
  Stopwatch since_line;
  while (!stretch.is_last) {
    ThrowIfInterrupted();
    const double left = total - logs[0].latest().Seconds();
    stretch.seconds = std::min(left, kStretchSeconds);
    stretch.is_last = left <= kStretchSeconds;
    try {
      const StretchReport report = session.Ask(
          SoakRequest{stretch}, run.settings.timeout + run.settings.cool_down + kStretchSeconds);
      if (const auto& fault = report.fault; fault && fault->not_measured() != nullptr) {
        const auto soak = std::ranges::find(run.soaks, fault->name(), &Soak::name);
        if (soak != run.soaks.end())
          return RecordFault(run, logs, soak - run.soaks.begin(), *fault->not_measured());
      }
      TakeIn(run, logs, report, stretch.is_last);
      if (report.checked) save();
    } catch (const WorkerDied& death) {
      return RecordFault(run, logs, std::min<size_t>(death.seat, run.soaks.size() - 1),
                         {NotMeasured::kFailed, death.what()});
    }
    const bool due = since_line.Seconds() >= kLogSeconds;
    // A log soon gets a line only now and then, and a terminal one for each stretch.
    if (due || logs[0].latest().Seconds() < kLogSeconds || isatty(STDERR_FILENO) != 0)
      ShowStatus(SoakStatus(run, logs, total));
    if (due) since_line = {};
  }
  run.complete = true;
}

}  // namespace malibench

#include "bench/run/soaking.h"

#include <unistd.h>

#include <algorithm>

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/case_groups.h"

namespace malibench {
namespace {

using Logs = std::vector<SoakLog>;

std::string SoakStatus(const Run& run, const Logs& logs, double total) {
  std::vector<std::string> parts;
  parts.reserve(logs.size());
  for (size_t index = 0; index < logs.size(); ++index) {
    const std::string& name = run.soaks[index].name;
    const Measurement& row = *run.Measured(name);
    const double first = logs[index].on_host() ? row.times.host_time : row.Time();
    parts.push_back(
        Format("{} at {:.0f}%", name, 100 * first / logs[index].latest().series.back().time));
  }
  const Soak& soak = logs[0].latest();
  const SoakPoint& now = soak.series.back();
  if (now.gpu_mhz) parts.push_back(Format("{:.0f} MHz", *now.gpu_mhz));
  if (now.celsius) parts.push_back(Format("{:.0f} °C", *now.celsius));
  if (now.watts) parts.push_back(FormatFigure(*now.watts) + " W");
  return Format("[{} of {}] {}", FormatDuration(std::min(total, soak.Seconds())),
                FormatDuration(total), Join(parts, ", "));
}

void RecordFault(Run& run, const Logs& logs, size_t index, NotMeasured fault) {
  const std::string& name = run.soaks.at(index).name;
  const Soak& soak = logs.at(index).latest();
  const auto celsius = soak.series.empty() ? std::nullopt : soak.series.back().celsius;
  fault.reason = Format("after a soak of {}{}: {}", FormatDuration(soak.Seconds()),
                        celsius ? Format(", at {:.0f} °C", *celsius) : "", fault.reason);
  std::ranges::find(run.outcomes, name, &Outcome::name)->result = fault;
  run.stopped = Format(
      "{} {}", name, fault.status == NotMeasured::kWrongResult ? "gave a wrong result" : "failed");
}

// The run gets points only at a check, so however the soak ends, it holds no unchecked one.
void TakeIn(Run& run, Logs& logs, const SoakReadings& readings) {
  for (size_t index = 0; index < logs.size(); ++index) {
    if (logs[index].latest().series.size() + readings.points[index].size() > kMaxSoakPoints)
      throw ConnectionLost("the worker's reply does not match the soak that it was given.");
    logs[index].Add(readings.points[index], readings.device_times[index]);
    if (readings.checked) logs[index].SaveChecked(run.soaks[index]);
  }
}

}  // namespace

void RunSoak(Session& session, Run& run, const std::function<void()>& save) {
  // The device rests between two steps.
  constexpr double kStepSeconds = 2;
  constexpr double kLogSeconds = 10;
  const double total = run.settings.soak_seconds.value_or(0);
  TrialSet set{.sampling = TrialSet::kSoak};
  // Finding the shapes has warmed it.
  if (const auto celsius = run.board.Celsius()) set.soak.cool_celsius = *celsius + 1;
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.measured() == nullptr || run.IsLimit(outcome.name())) continue;
    set.trials.push_back(TrialFor(run, outcome.name()));
    run.soaks.push_back({.name = outcome.name(), .rail = run.board.power_rail.value_or("")});
  }
  if (run.soaks.empty()) return;
  run.complete = false;
  save();
  ShowStatus("Starting the soak");
  Logs logs(run.soaks.size());
  Stopwatch since_line;
  while (!set.soak.is_last) {
    const double left = total - logs[0].latest().Seconds();
    set.soak.seconds = std::min(left, kStepSeconds);
    set.soak.is_last = left <= kStepSeconds;
    const TrialResults results =
        session.Measure(set, run.settings.timeout + run.settings.cool_down + kStepSeconds);
    if (const auto fault = results.FirstFault())
      return RecordFault(run, logs, fault->first, fault->second);
    TakeIn(run, logs, results.soak);
    if (results.soak.checked) save();
    const bool due = since_line.Seconds() >= kLogSeconds;
    // A log soon gets a line only now and then, and a terminal one for each step.
    if (due || logs[0].latest().Seconds() < kLogSeconds || isatty(STDERR_FILENO) != 0)
      ShowStatus(SoakStatus(run, logs, total));
    if (due) since_line = {};
  }
  run.complete = true;
}

}  // namespace malibench

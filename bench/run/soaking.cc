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

std::string SoakStatus(const Run& run, double total) {
  std::vector<std::string> parts;
  parts.reserve(run.soaks.size());
  for (const Soak& soak : run.soaks)
    parts.push_back(Format("{} at {:.0f}%", soak.name,
                           100 * run.Measured(soak.name)->Time() / soak.series.back().time));
  const SoakPoint& now = run.soaks[0].series.back();
  if (now.gpu_mhz) parts.push_back(Format("{:.0f} MHz", *now.gpu_mhz));
  if (now.celsius) parts.push_back(Format("{:.0f} °C", *now.celsius));
  if (now.watts) parts.push_back(FormatFigure(*now.watts) + " W");
  return Format("[{} of {}] {}", FormatDuration(std::min(total, run.soaks[0].Seconds())),
                FormatDuration(total), Join(parts, ", "));
}

// What the case did since it was last found right is no evidence, and goes.
void RecordFault(Run& run, size_t seat, NotMeasured fault) {
  Soak& soak = run.soaks.at(seat);
  const auto celsius = soak.series.empty() ? std::nullopt : soak.series.back().celsius;
  fault.reason = Format("after a soak of {}{}: {}", FormatDuration(soak.Seconds()),
                        celsius ? Format(", at {:.0f} °C", *celsius) : "", fault.reason);
  std::erase_if(soak.series,
                [&](const SoakPoint& point) { return point.seconds > soak.checked_seconds; });
  std::ranges::find(run.outcomes, soak.name, &Outcome::name)->result = fault;
  run.stopped =
      Format("{} {}", soak.name,
             fault.status == NotMeasured::kWrongResult ? "gave a wrong result" : "failed");
}

void TakeIn(Run& run, const StretchReport& report) {
  const auto is_sound = [](const std::vector<SoakPoint>& points) {
    return !points.empty() && std::ranges::all_of(points, &SoakPoint::IsSound);
  };
  if (report.points.size() != run.soaks.size() || !std::ranges::all_of(report.points, is_sound) ||
      run.soaks[0].series.size() + report.points[0].size() > kMaxSoakPoints)
    throw ConnectionLost("the worker's reply does not match the soak that it was given.");
  for (size_t seat = 0; seat < run.soaks.size(); ++seat) {
    Soak& soak = run.soaks[seat];
    for (const SoakPoint& point : report.points[seat]) soak.Add(point);
    if (!report.checked) continue;
    ++soak.checks;
    soak.checked_seconds = soak.Seconds();
  }
}

}  // namespace

void RunSoak(Session& session, Run& run, const std::function<void()>& save) {
  // The device rests between two stretches, and a Ctrl-C loses one.
  constexpr double kStretchSeconds = 2;
  constexpr double kSaveSeconds = 10;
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
  Stopwatch since_save;
  while (!stretch.is_last) {
    ThrowIfInterrupted();
    const double left = total - run.soaks[0].Seconds();
    stretch.seconds = std::min(left, kStretchSeconds);
    stretch.is_last = left <= kStretchSeconds;
    try {
      const StretchReport report = session.Ask(
          SoakRequest{stretch}, run.settings.timeout + run.settings.cool_down + kStretchSeconds);
      if (const auto& fault = report.fault; fault && fault->not_measured() != nullptr) {
        const auto soak = std::ranges::find(run.soaks, fault->name(), &Soak::name);
        if (soak != run.soaks.end())
          return RecordFault(run, soak - run.soaks.begin(), *fault->not_measured());
      }
      TakeIn(run, report);
    } catch (const WorkerDied& death) {
      return RecordFault(run, std::min<size_t>(death.seat, run.soaks.size() - 1),
                         {NotMeasured::kFailed, death.what()});
    }
    const bool due = since_save.Seconds() >= kSaveSeconds;
    // A log soon gets a line only at each save, and a terminal one for each stretch.
    if (due || run.soaks[0].Seconds() < kSaveSeconds || isatty(STDERR_FILENO) != 0)
      ShowStatus(SoakStatus(run, total));
    if (!due) continue;
    save();
    since_save = {};
  }
  run.complete = true;
}

}  // namespace malibench

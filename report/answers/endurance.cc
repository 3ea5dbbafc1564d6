#include "report/answers/endurance.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/format.h"
#include "base/lists.h"
#include "base/sample.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

using Points = std::span<const SoakPoint>;

// A smaller loss is no fall. A board's clock moves in steps of a tenth.
constexpr double kLeastFall = 0.05;
constexpr double kNearFull = 0.96;

// The evidence that each answer needs. Another program can slow a case for many seconds, so a fall
// needs far more of it unless the GPU's clock shows the cause.
constexpr size_t kFewestPoints = 12;
constexpr double kShortestSoak = 10;
constexpr double kLeastAfterClockFall = 5;
constexpr double kLeastBeforeBareFall = 4;
constexpr double kLeastBareFall = 0.08;
// Full speed is drawn from these points. A governor takes the first half second to raise the clock.
constexpr size_t kFirstFullPoint = 2;
constexpr size_t kFullPoints = 6;

// To call a speed lasting. A device that is slow to heat up is slow to settle.
double LongEnoughAfter(double fall) { return std::max(30.0, fall / 2); }

// Over time. Nothing if no point has a value.
std::optional<double> MeanOver(Points points, const auto& value_of) {
  double sum = 0;
  double seconds = 0;
  for (const SoakPoint& point : points) {
    const std::optional<double> value = std::invoke(value_of, point);
    sum += value.value_or(0) * point.span;
    seconds += value ? point.span : 0;
  }
  return seconds > 0 ? std::optional(sum / seconds) : std::nullopt;
}

Points From(Points points, double seconds) {
  const auto first = std::ranges::lower_bound(points, seconds, {}, &SoakPoint::seconds);
  return {std::min(first, points.end() - 1), points.end()};
}

// Each time becomes the median of five, so that a stall or a check's pause is no dip.
std::vector<SoakPoint> Smoothed(const std::vector<SoakPoint>& series) {
  std::vector<SoakPoint> smoothed = series;
  for (size_t i = 0; i < series.size(); ++i) {
    const size_t first = std::min(std::max<size_t>(i, 2) - 2, series.size() - 5);
    smoothed[i].time = Median(Mapped(Points(series).subspan(first, 5), &SoakPoint::time));
  }
  return smoothed;
}

std::string SoakSeconds(double seconds) {
  if (seconds < 10) return Format("{:.1f} s", seconds);
  return seconds < 300 ? Format("{:.0f} s", seconds) : FormatDuration(seconds);
}

std::string Conditions(Points points) {
  std::vector<std::string> parts;
  if (const auto celsius = MeanOver(points, &SoakPoint::celsius))
    parts.push_back(Format("{:.0f} °C", *celsius));
  if (const auto mhz = MeanOver(points, &SoakPoint::gpu_mhz))
    parts.push_back(Format("{:.0f} MHz", *mhz));
  if (const auto watts = MeanOver(points, &SoakPoint::watts))
    parts.push_back(FormatFigure(*watts) + " W");
  return parts.empty() ? "" : ", at " + Join(parts, ", ");
}

std::vector<double> SharesOfFull(Points points, double full_time) {
  return Mapped(points, [&](const SoakPoint& point) { return full_time / point.time; });
}

// The case's time and the GPU's clock when it was measured before the soak.
std::pair<std::optional<double>, std::optional<double>> FirstReading(const Run& run,
                                                                     const Soak& soak) {
  const Measurement* first = run.Measured(soak.name);
  if (first == nullptr) return {};
  return {soak.timer == TimerKind::kHost ? first->times.host_time : first->Time(),
          first->metrics[kGpuMhz]};
}

class SpeedCurve {
 public:
  SpeedCurve(const Soak& soak, std::optional<double> first_time, std::optional<double> first_mhz)
      : raw_(soak.series), smoothed_(Smoothed(soak.series)), end_(soak.Seconds()) {
    const Points start = Points(smoothed_).subspan(kFirstFullPoint, kFullPoints);
    full_time_ = Median(Mapped(start, &SoakPoint::time));
    full_mhz_ = MeanOver(start, &SoakPoint::gpu_mhz);
    // It was slowed before the soak began.
    if (first_time && first_mhz && full_mhz_ && *full_mhz_ < (1 - kLeastFall) * *first_mhz) {
      full_time_ = std::min(full_time_, *first_time);
      full_mhz_ = first_mhz;
    }
  }

  double full_time() const { return full_time_; }
  double end() const { return end_; }
  Points Since(double seconds) const { return From(smoothed_, seconds); }
  Points Before(double seconds) const {
    return Points(smoothed_).first(smoothed_.size() - Since(seconds).size());
  }
  // The first third after a fall may still be on the way down.
  double TailStart(double fall) const { return fall + (end_ - fall) / 3; }

  double Share(Points points) const {
    return MeanOver(points, [&](const SoakPoint& point) { return full_time_ / point.time; })
        .value_or(0);
  }

  // Of the time, the part in which the speed lay between these shares of the full one.
  double PartBetween(Points points, double low, double high) const {
    return MeanOver(points,
                    [&](const SoakPoint& point) {
                      const double share = full_time_ / point.time;
                      return share >= low && share <= high ? 1.0 : 0.0;
                    })
        .value_or(0);
  }

  // When the first dip began that the next seconds bear out, and the GPU's clock too if asked.
  std::optional<double> Dip(bool with_clock) const {
    for (size_t i = 0; i + 5 <= smoothed_.size(); ++i) {
      const SoakPoint& point = smoothed_[i];
      const Points rest = Points(smoothed_).subspan(i);
      const Points next = rest.first(
          rest.size() + 1 - From(rest, point.seconds + std::max(3.0, point.seconds / 4)).size());
      if (full_time_ / point.time < kNearFull && Share(next) < kNearFull &&
          (!with_clock || (ClockFell(rest.first(2)) && ClockFell(next))))
        return std::max(0.0, point.seconds - point.span / 2);
    }
    return std::nullopt;
  }

  // With no clock to show it, only a dip from a steady start that never truly recovers counts.
  std::optional<double> BareFall() const {
    const auto dip = Dip(/*with_clock=*/false);
    if (!dip || *dip < kLeastBeforeBareFall ||
        Before(*dip).size() < kFirstFullPoint + kFullPoints || end_ - *dip < LongEnoughAfter(*dip))
      return std::nullopt;
    const bool lasts = Share(Since(TailStart(*dip))) < 1 - kLeastBareFall &&
                       LongestAtFull(*dip + 1) < *dip / 4 &&
                       PartBetween(Since(1), 0, 1 + kLeastFall) > 0.99;
    return lasts ? dip : std::nullopt;
  }

  std::optional<double> ClockFall() const {
    const auto dip = Dip(/*with_clock=*/true);
    if (!dip || end_ - *dip < kLeastAfterClockFall) return std::nullopt;
    const Points before = Before(*dip);
    const Points tail = Since(TailStart(*dip));
    const bool held = before.empty() || std::abs(Share(before) - 1) <= kLeastFall;
    return held && Share(tail) < 1 - kLeastFall && ClockFell(tail) ? dip : std::nullopt;
  }

  // Unsmoothed, since a median would hide a fall that has just begun. One point may be a stall.
  bool EndsAtFull() const {
    const Points last = raw_.last(std::max<size_t>(2, From(raw_, end_ - 1).size()));
    return std::ranges::any_of(
        last, [&](const SoakPoint& point) { return full_time_ / point.time >= 1 - kLeastFall; });
  }

  double LongestAtFull(double from) const {
    double longest = 0;
    double run = 0;
    for (const SoakPoint& point : Since(from)) {
      run = full_time_ / point.time >= kNearFull ? run + point.span : 0;
      longest = std::max(longest, run);
    }
    return longest;
  }

  bool ClockFell(Points points) const {
    const auto mhz = MeanOver(points, &SoakPoint::gpu_mhz);
    return mhz && full_mhz_ && *mhz < (1 - kLeastFall / 2) * *full_mhz_;
  }

  // The two halves of its tail agree.
  bool HasSettled(double fall) const {
    const double from = TailStart(fall);
    const Points all = Since(from);
    const Points later = Since((from + end_) / 2);
    return all.size() > later.size() &&
           std::abs(Share(all.first(all.size() - later.size())) - Share(later)) <= 0.04;
  }

 private:
  Points raw_;
  std::vector<SoakPoint> smoothed_;
  double end_;
  double full_time_ = 0;
  std::optional<double> full_mhz_;
};

void DescribeFall(Soak& soak, const SpeedCurve& curve, double fall) {
  const Points tail = curve.Since(curve.TailStart(fall));
  const double share = curve.Share(tail);
  const double after = curve.end() - fall;
  const std::string start = fall > 0 ? Format("holds full speed for {}, then", SoakSeconds(fall))
                                     : "is below its full speed from the start, and";
  soak.held_seconds = fall;
  const bool long_enough = after >= LongEnoughAfter(fall);
  if (long_enough && curve.HasSettled(fall)) {
    soak.sustained_share = share;
    soak.text =
        Format("{} {} settles at {:.0f}%{}.", soak.name, start, 100 * share, Conditions(tail));
    return;
  }
  soak.text = Format("{} {} averages {:.0f}%{}. {}, so soak it for longer.", soak.name, start,
                     100 * share, Conditions(tail),
                     long_enough ? "It has not settled"
                                 : Format("The {} since then is too short to tell where it settles",
                                          SoakSeconds(after)));
}

// The end of the sentence for a speed that neither held nor clearly fell.
const char* WhyUndecided(const SpeedCurve& curve) {
  const double dip = curve.Dip(/*with_clock=*/false).value_or(curve.end());
  // A throttled device may touch its full speed now and then.
  const bool recovered =
      curve.EndsAtFull() && curve.Share(curve.Since(0.9 * curve.end())) >= 1 - kLeastFall;
  if (curve.end() < kLeastBeforeBareFall + LongEnoughAfter(0) ||
      (!recovered && curve.end() - dip < LongEnoughAfter(dip)))
    return "which is too short to tell whether it falls. Soak it for longer";
  return recovered && !curve.ClockFell(curve.Since(curve.end() / 2))
             ? "with no lasting fall. Stop other programs, and soak it again"
             : "which is too unsteady to tell whether it falls. Stop other programs, and soak it "
               "again";
}

}  // namespace

void JudgeSoak(Soak& soak, std::optional<double> first_time, std::optional<double> first_mhz) {
  const double end = soak.Seconds();
  soak.held_seconds = soak.sustained_share = soak.full_time = std::nullopt;
  if (soak.series.empty()) {
    soak.text = Format(
        "{} did not run as far as a check of its output, which is too short to tell.", soak.name);
    return;
  }
  if (soak.series.size() < kFewestPoints || end < kShortestSoak) {
    soak.text =
        Format("{} ran for only {}, which is too short to tell.", soak.name, SoakSeconds(end));
    return;
  }
  const SpeedCurve curve(soak, first_time, first_mhz);
  soak.full_time = curve.full_time();
  auto fall = curve.BareFall();
  if (!fall) fall = curve.ClockFall();
  if (fall) return DescribeFall(soak, curve, *fall);
  const Points tail = curve.Since(end / 2);
  const double share = curve.Share(tail);
  if (std::abs(share - 1) <= kLeastFall && curve.EndsAtFull() &&
      curve.PartBetween(curve.Since(1), 1 - kLeastFall, 1 + kLeastFall) >= 0.9) {
    soak.held_seconds = end;
    soak.sustained_share = share;
    const double part = curve.PartBetween(soak.series, 1 - kLeastFall, 1 + kLeastFall);
    soak.text = Format("{} holds full speed, to within 5%, for {} of {}{}.", soak.name,
                       part < 1 ? Format("{:.0f}%", std::floor(100 * part)) : "all",
                       SoakSeconds(end), Conditions(tail));
    return;
  }
  const auto [low, high] = std::ranges::minmax(SharesOfFull(soak.series, curve.full_time()));
  soak.text =
      Format("{} moves between {:.0f}% and {:.0f}% of its first speed over {}{}, {}.", soak.name,
             100 * low, 100 * high, SoakSeconds(end), Conditions(tail), WhyUndecided(curve));
}

void JudgeSoaks(Run& run) {
  for (Soak& soak : run.soaks) {
    const bool on_host = soak.timer == TimerKind::kHost;
    const Measurement* first = run.Measured(soak.name);
    if (first != nullptr) {
      const auto [time, mhz] = FirstReading(run, soak);
      JudgeSoak(soak, time, mhz);
    } else {
      soak.held_seconds = soak.sustained_share = std::nullopt;
      soak.text = Format("{} did not last the soak. It was last found right after {}.", soak.name,
                         SoakSeconds(soak.checked_seconds));
    }
    if (!on_host) continue;
    soak.text += first != nullptr && first->times.timer != TimerKind::kHost
                     ? " Event times failed or were far from the host's wait, so every time is "
                       "by the host's clock"
                     : " Every time is by the host's clock";
    soak.text += ", and includes the launch.";
  }
}

SoakAccount AccountOf(const Run& run, const Soak& soak) {
  SoakAccount account{soak.Answer()};
  if (soak.series.empty()) return account;
  // Release 0.2 did not store its full speed, but found it by the same rule.
  if (soak.full_time > 0.0) {
    account.full_time = soak.full_time.value_or(0);
  } else if (soak.series.size() >= kFewestPoints) {
    const auto [time, mhz] = FirstReading(run, soak);
    account.full_time = SpeedCurve(soak, time, mhz).full_time();
  } else {
    const size_t start = std::min(soak.series.size(), kFirstFullPoint + kFullPoints);
    account.full_time = Median(Mapped(Points(soak.series).first(start), &SoakPoint::time));
  }
  // A verdict rests on the smoothed speed, and so did the range that release 0.2 gave.
  const auto [low, high] = std::ranges::minmax(SharesOfFull(soak.series, account.full_time));
  const bool smoothed = soak.held_seconds || (!soak.timer && soak.series.size() >= kFewestPoints);
  if (smoothed && (low < 1 - kLeastFall || high > 1 + kLeastFall))
    account.text += Format(" Single points run from {:.0f}% to {:.0f}%.", 100 * low, 100 * high);
  return account;
}

}  // namespace malibench

#include "report/analysis/endurance.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/format.h"
#include "base/sample.h"
#include "base/text.h"
#include "base/units.h"

namespace malibench {
namespace {

using Points = std::span<const SoakPoint>;

// A smaller loss is no fall. A board's clock moves in steps of a tenth.
constexpr double kLeastFall = 0.05;
constexpr double kNearFull = 0.96;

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
    Sample near;
    for (const SoakPoint& point :
         Points(series).subspan(std::min(std::max<size_t>(i, 2) - 2, series.size() - 5), 5))
      near.push_back(point.time);
    smoothed[i].time = Median(near);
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

class SpeedCurve {
 public:
  SpeedCurve(const Soak& soak, std::optional<double> first_time, std::optional<double> first_mhz)
      : smoothed_(Smoothed(soak.series)), end_(soak.Seconds()) {
    // A governor takes the first half second to raise the clock.
    const Points start = Points(smoothed_).subspan(2, 6);
    Sample times;
    for (const SoakPoint& point : start) times.push_back(point.time);
    full_time_ = Median(times);
    full_mhz_ = MeanOver(start, &SoakPoint::gpu_mhz);
    // It was slowed before the soak began.
    if (first_time && first_mhz && full_mhz_ && *full_mhz_ < (1 - kLeastFall) * *first_mhz) {
      full_time_ = std::min(full_time_, *first_time);
      full_mhz_ = first_mhz;
    }
  }

  Points Since(double seconds) const { return From(smoothed_, seconds); }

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

  // When the first dip began that the next seconds bear out.
  std::optional<double> Fall() const {
    for (size_t i = 0; i < smoothed_.size(); ++i) {
      const SoakPoint& point = smoothed_[i];
      const Points rest = Points(smoothed_).subspan(i);
      const Points next = rest.first(
          rest.size() + 1 - From(rest, point.seconds + std::max(3.0, point.seconds / 4)).size());
      if (full_time_ / point.time < kNearFull && Share(next) < kNearFull && rest.size() >= 5)
        return std::max(0.0, point.seconds - point.span / 2);
    }
    return std::nullopt;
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

  // Its two halves agree.
  bool HasSettled(double from) const {
    const Points all = Since(from);
    const Points later = Since((from + end_) / 2);
    return all.size() > later.size() &&
           std::abs(Share(all.first(all.size() - later.size())) - Share(later)) <= 0.04;
  }

  std::pair<double, double> Range() const {
    Sample shares;
    for (const SoakPoint& point : smoothed_) shares.push_back(full_time_ / point.time);
    return {Quantile(shares, 0.02), Quantile(shares, 0.98)};
  }

 private:
  std::vector<SoakPoint> smoothed_;
  double end_;
  double full_time_ = 0;
  std::optional<double> full_mhz_;
};

}  // namespace

void JudgeSoak(Soak& soak, std::optional<double> first_time, std::optional<double> first_mhz) {
  constexpr size_t kFewestPoints = 12;
  const double end = soak.Seconds();
  soak.held_seconds = soak.sustained_share = std::nullopt;
  if (soak.series.size() < kFewestPoints) {
    soak.text =
        Format("{} ran for only {}, which is too short to tell.", soak.name, SoakSeconds(end));
    return;
  }
  const SpeedCurve curve(soak, first_time, first_mhz);
  const auto fall = curve.Fall();
  if (fall) {
    // The first third after a fall may still be on the way down.
    const double from = *fall + (end - *fall) / 3;
    const Points tail = curve.Since(from);
    const double share = curve.Share(tail);
    // With no clock to show it, only a fall from a steady start that never truly recovers counts.
    const bool lasting = *fall >= 2.5 && curve.LongestAtFull(*fall + 1) < *fall / 4 &&
                         curve.PartBetween(curve.Since(1), 0, 1 + kLeastFall) > 0.99;
    if (share < 1 - kLeastFall && (curve.ClockFell(tail) || lasting)) {
      soak.held_seconds = fall;
      soak.sustained_share = share;
      const std::string start = *fall > 0
                                    ? Format("holds full speed for {}, then", SoakSeconds(*fall))
                                    : "is below its full speed from the start, and";
      soak.text =
          curve.HasSettled(from)
              ? Format("{} {} settles at {:.0f}%{}.", soak.name, start, 100 * share,
                       Conditions(tail))
              : Format("{} {} averages {:.0f}%{}. It has not settled, so soak it for longer.",
                       soak.name, start, 100 * share, Conditions(tail));
      return;
    }
  }
  const Points tail = curve.Since(end / 2);
  const double share = curve.Share(tail);
  if (std::abs(share - 1) <= kLeastFall &&
      curve.PartBetween(curve.Since(1), 1 - kLeastFall, 1 + kLeastFall) >= 0.9) {
    soak.held_seconds = end;
    soak.sustained_share = share;
    soak.text = Format("{} holds full speed, to within 5%, for all of {}{}.", soak.name,
                       SoakSeconds(end), Conditions(tail));
    return;
  }
  const auto [low, high] = curve.Range();
  soak.text = Format(
      "{} moves between {:.0f}% and {:.0f}% of its first speed over {}{}, with no lasting fall. "
      "Stop other programs, and soak it again.",
      soak.name, 100 * low, 100 * high, SoakSeconds(end), Conditions(tail));
}

void JudgeSoaks(Run& run) {
  for (Soak& soak : run.soaks) {
    if (const Measurement* first = run.Measured(soak.name)) {
      JudgeSoak(soak, first->Time(), first->gpu_mhz);
      continue;
    }
    soak.held_seconds = soak.sustained_share = std::nullopt;
    soak.text = Format("{} did not last the soak. It was last found right after {}.", soak.name,
                       SoakSeconds(soak.checked_seconds));
  }
}

}  // namespace malibench

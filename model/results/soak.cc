#include "model/results/soak.h"

#include "base/format.h"
#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(SoakPoint, seconds, span, time, gpu_mhz, memory_mhz, celsius, watts);
MALIBENCH_JSON_FIELDS(Soak, name, series, checks, checked_seconds, rail, timer, held_seconds,
                      sustained_share, full_time, text);
MALIBENCH_JSON_FIELDS(SoakStep, seconds, is_last, cool_celsius);
MALIBENCH_JSON_FIELDS(SoakReadings, points, device_times, checked);
MALIBENCH_JSON_FIELDS(Energy, rail, watts, idle_watts, joules);

void Soak::Add(const SoakPoint& point) {
  constexpr double kFinest = 64;
  if (series.empty() || kFinest * (series.back().span + point.span) > point.seconds) {
    series.push_back(point);
    return;
  }
  SoakPoint& last = series.back();
  const double weight = point.span / (last.span + point.span);
  const auto mean = [=](double old, double fresh) { return old + weight * (fresh - old); };
  last.seconds = mean(last.seconds, point.seconds);
  last.time = 1 / mean(1 / last.time, 1 / point.time);
  last.span += point.span;
  for (const auto sensor :
       {&SoakPoint::gpu_mhz, &SoakPoint::memory_mhz, &SoakPoint::celsius, &SoakPoint::watts}) {
    if (const auto& fresh = point.*sensor)
      last.*sensor = mean((last.*sensor).value_or(*fresh), *fresh);
  }
}

std::string Soak::Answer() const {
  if (!EndsUnchecked()) return text;
  return Format("{} Do not rely on this: no check of the output followed its last {:.1f} s.", text,
                Seconds() - checked_seconds);
}

void SoakLog::Add(const std::vector<SoakPoint>& points, const std::vector<double>& device_times) {
  on_host_ = on_host_ || device_times.size() != points.size();
  for (size_t i = 0; i < points.size(); ++i) {
    SoakPoint point = points[i];
    by_host_.Add(point);
    if (on_host_) continue;
    point.time = device_times[i];
    by_device_.Add(point);
  }
}

void SoakLog::SaveChecked(Soak& soak) const {
  soak.series = latest().series;
  soak.timer = on_host_ ? TimerKind::kHost : TimerKind::kDevice;
  soak.checked_seconds = soak.Seconds();
  ++soak.checks;
}

}  // namespace malibench

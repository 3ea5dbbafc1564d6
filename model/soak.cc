#include "model/soak.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(SoakPoint, seconds, span, time, gpu_mhz, memory_mhz, celsius, watts);
MALIBENCH_JSON_FIELDS(Soak, name, series, checks, checked_seconds, rail, held_seconds,
                      sustained_share, text);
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

}  // namespace malibench

#include "report/portrait/portrait.h"

#include <algorithm>

#include "base/lists.h"
#include "report/answers/answers.h"
#include "report/portrait/roofline.h"

namespace malibench {
namespace {

bool TimesLoads(const Trait& trait) {
  return trait.kind == Trait::kLatency || trait.kind == Trait::kLine ||
         trait.kind == Trait::kLocalLatency || trait.kind == Trait::kFarLatency;
}

std::optional<double> TimePerLoad(const Measurement& measured) {
  if (measured.work.accesses.value_or(0) == 0) return std::nullopt;
  return measured.Time() / static_cast<double>(measured.work.accesses.value_or(1));
}

// A clock that heat has lowered would make a step of its own.
Curve SteadyCurve(const Run& run, Trait trait) {
  std::erase_if(trait.points, [&](const TraitPoint& point) {
    const Measurement* measured = run.Measured(point.name);
    return point.at == 0 || (measured != nullptr && measured->throttled);
  });
  return CurveOf(run, trait);
}

Peak FindPeak(const Run& run, const Trait& trait) {
  // Widths that differ by less than this are as good as each other.
  constexpr double kNear = 0.95;
  Peak peak{trait.of};
  for (const TraitPoint& point : trait.points) {
    const Measurement* measured = run.Measured(point.name);
    const auto rate = measured != nullptr ? measured->OperationRate() : std::nullopt;
    if (!rate || rate <= peak.operations_per_second) continue;
    peak.operations_per_second = rate;
    peak.rough = !measured->warnings.empty();
    const double theoretical = measured->metrics[kPeakFlops].value_or(0);
    peak.share = theoretical > 0 ? std::optional(*rate / theoretical) : std::nullopt;
  }
  const Curve widths = SteadyCurve(run, trait);
  if (widths.size() < 2) return peak;
  const double best = std::ranges::max(widths, {}, &CurvePoint::value).value;
  // The best width may be one that was not selected.
  if (best < kNear * kNear * peak.operations_per_second.value_or(0)) return peak;
  peak.width = std::ranges::find_if(widths, [&](const CurvePoint& width) {
                 return width.value >= kNear * best;
               })->at;
  return peak;
}

std::optional<double> MemoryRate(const Run& run) {
  const Measurement* yardstick = run.Measured(run.report_spec.yardstick);
  if (yardstick == nullptr || yardstick->work.in_cache || yardstick->IsLaunchBound())
    return std::nullopt;
  return yardstick->Rate();
}

}  // namespace

Curve CurveOf(const Run& run, const Trait& trait) {
  Curve curve;
  for (const TraitPoint& point : trait.points) {
    const Measurement* measured = run.Measured(point.name);
    if (measured == nullptr) continue;
    const auto value = TimesLoads(trait)            ? TimePerLoad(*measured)
                       : trait.kind == Trait::kPeak ? measured->OperationRate()
                                                    : measured->Rate();
    if (value > 0) curve.push_back({point.at, value.value_or(0)});
  }
  std::ranges::stable_sort(curve, {}, &CurvePoint::at);
  return curve;
}

bool WasTried(const Run& run, const Trait& trait) {
  return std::ranges::any_of(
      trait.points, [&](const TraitPoint& point) { return run.Find(point.name) != nullptr; });
}

std::optional<double> LoadLatency(const Run& run, const std::string& name,
                                  const Measurement& measured) {
  const auto times_it = [&](const Trait& trait) {
    return TimesLoads(trait) && Has(trait.points, name, &TraitPoint::name);
  };
  return std::ranges::any_of(run.report_spec.traits, times_it) ? TimePerLoad(measured)
                                                               : std::nullopt;
}

std::optional<Portrait> DrawPortrait(const Run& run) {
  std::vector<Trait> traits = run.report_spec.traits;
  std::erase_if(traits, [&](const Trait& trait) { return !WasTried(run, trait); });
  if (traits.empty()) return std::nullopt;
  Portrait portrait{.lock_step_width = MeasuredLockStepWidth(run),
                    .bytes_per_second = MemoryRate(run)};
  for (const Trait& trait : traits) {
    if (trait.kind == Trait::kPeak) {
      portrait.peaks.push_back(FindPeak(run, trait));
    } else if (trait.kind == Trait::kLine) {
      portrait.line_bytes = FindLineBytes(SteadyCurve(run, trait));
    } else if (trait.kind == Trait::kLatency) {
      const Hierarchy found = FindLevels(SteadyCurve(run, trait), run.device.cache_bytes);
      portrait.caches = found.caches;
      portrait.has_every_cache = found.has_every_cache;
      portrait.memory_latency_ns = found.memory_latency_ns;
    }
  }
  for (const Trait& trait : traits) {
    if (trait.kind != Trait::kOwnKernel) continue;
    for (const TraitPoint& point : trait.points) {
      if (const auto placed = PlaceOnRoofline(run, portrait, point.name, trait.of))
        portrait.kernels.push_back(*placed);
    }
  }
  return portrait;
}

}  // namespace malibench

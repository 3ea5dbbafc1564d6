#include "report/portrait/plateaus.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/sample.h"
#include "base/units.h"

namespace malibench {
namespace {

// A stretch is flat if, while the footprint grows this much, the latency stays within this band.
constexpr double kLeastSpan = 2.5;
constexpr double kBand = 1.25;
constexpr size_t kLeastPoints = 3;
// From one level to the next. A TLB or a drifting clock makes less.
constexpr double kLeastStep = 1.8;
// Over the flat stretches of one level. More may be two levels that lie close.
constexpr double kMostCreep = 1.6;

// A larger footprint is never faster, and a disturbance only ever slows a load. So the least
// latency from each point on is nearer the truth than the point itself.
Curve LowerEnvelope(Curve curve) {
  for (size_t i = curve.size(); i-- > 1;)
    curve[i - 1].value = std::min(curve[i - 1].value, curve[i].value);
  return curve;
}

double Over(uint64_t a, uint64_t b) { return static_cast<double>(a) / static_cast<double>(b); }

// Places in the curve, and the latency at each end.
struct Plateau {
  size_t first = 0;
  size_t last = 0;
  double low = 0;
  double high = 0;
};

class LevelFinder {
 public:
  explicit LevelFinder(const Curve& measured)
      : measured_(measured), floor_(LowerEnvelope(measured)) {}

  // Flat stretches with no high step between them are one plateau.
  std::vector<Plateau> Plateaus() const {
    std::vector<Plateau> plateaus;
    for (size_t first = 0; first < floor_.size(); ++first) {
      const auto flat = FlatFrom(first);
      if (!flat) continue;
      if (plateaus.empty() || flat->low >= kLeastStep * plateaus.back().high) {
        plateaus.push_back(*flat);
      } else {
        plateaus.back().last = flat->last;
        plateaus.back().high = flat->high;
      }
    }
    return plateaus;
  }

  // The size of the cache that makes this plateau, if it ends clearly in a rise to `next_latency`.
  std::optional<uint64_t> Edge(const Plateau& plateau, double next_latency) const {
    constexpr double kMostServed = 2;
    constexpr double kLeastSharpness = 1.55;
    const double step = next_latency / plateau.high;
    if (step < kLeastStep || plateau.high > kMostCreep * plateau.low) return std::nullopt;
    // Half way up the step, where noise is least likely to move the answer.
    const double limit = plateau.high * std::min(kMostServed, std::sqrt(step));
    size_t edge = plateau.last;
    while (edge + 1 < floor_.size() && floor_[edge + 1].value < limit) ++edge;
    const uint64_t bytes = floor_[edge].at;
    if (edge + 1 == floor_.size() || Over(floor_[edge + 1].at, bytes) > 2 ||
        Over(bytes, floor_[plateau.last].at) > 4 ||
        Around(2 * bytes) < kLeastSharpness * Around(bytes / 2))
      return std::nullopt;
    return bytes;
  }

  // Between the two there is room for another, too short or too noisy to have been seen.
  bool MayHideLevel(const Plateau& lower, const Plateau& upper) const {
    const auto stands_apart = [&](const CurvePoint& point) {
      return point.value >= kLeastStep * lower.high && kLeastStep * point.value <= upper.low;
    };
    return std::ranges::count_if(floor_, stands_apart) > 1 ||
           Over(floor_[upper.first].at, floor_[lower.last].at) > 12;
  }

  // Half way along it, where a stretch that began on the tail of the last step has settled.
  double MiddleLatency(const Plateau& plateau) const {
    const double middle = std::sqrt(static_cast<double>(floor_[plateau.first].at) *
                                    static_cast<double>(floor_[plateau.last].at));
    return Around(static_cast<uint64_t>(middle));
  }

  // The far half of a split cache is too short and too near the memory to be a plateau. It counts
  // only if it is as large as the near one and very flat, and the very next footprint is as slow as
  // the memory.
  std::optional<CacheLevel> Shelf(const CacheLevel& cache, double memory_latency) const {
    for (size_t last = kLeastPoints - 1; last + 1 < floor_.size(); ++last) {
      const auto points = std::span(measured_).subspan(last + 1 - kLeastPoints, kLeastPoints);
      const double latency = points[1].value;
      const double next = floor_[last + 1].value;
      // The last may already miss now and then.
      const bool flat = std::abs(points[0].value / latency - 1) <= 0.02 &&
                        points[2].value < std::sqrt(latency * next);
      if (flat && points[0].at > cache.bytes && Over(points[2].at, cache.bytes) <= 2.5 &&
          latency >= 1.5 * cache.latency_ns && next >= 1.2 * latency &&
          1.03 * next >= memory_latency && LastLatency() <= 1.03 * next)
        return CacheLevel{points[2].at, latency, true};
    }
    return std::nullopt;
  }

  double LastLatency() const { return floor_.back().value; }

 private:
  // The envelope is flat wherever it bridges noise, so the points themselves must bear it out.
  std::optional<Plateau> FlatFrom(size_t first) const {
    const double ceiling = kBand * floor_[first].value;
    if (measured_[first].value > ceiling) return std::nullopt;
    Sample within;
    size_t last = first;
    for (size_t i = first; i < floor_.size() && floor_[i].value <= ceiling; ++i) {
      if (measured_[i].value > ceiling) continue;
      within.push_back(measured_[i].value);
      last = i;
    }
    if (within.size() < kLeastPoints || Over(floor_[last].at, floor_[first].at) < kLeastSpan)
      return std::nullopt;
    const double latency = Median(within);
    return Plateau{first, last, latency, latency};
  }

  // At this footprint, or else at the next that was measured, or else at the last.
  double Around(uint64_t bytes) const {
    const auto found = std::ranges::lower_bound(floor_, bytes, {}, &CurvePoint::at);
    return found == floor_.end() ? LastLatency() : found->value;
  }

  const Curve& measured_;
  Curve floor_;
};

}  // namespace

Hierarchy FindLevels(const Curve& latencies, std::optional<uint64_t> reported_cache_bytes) {
  constexpr uint64_t kWithinAnyFirstLevel = 4 * kKiB;
  constexpr uint64_t kLeastForMemory = 8 * kMiB;
  const LevelFinder finder(latencies);
  const std::vector<Plateau> plateaus = finder.Plateaus();
  Hierarchy hierarchy;
  if (plateaus.empty()) return hierarchy;
  // A level that was missed would give the wrong number to all after it.
  const auto follows_on = [&](size_t i) {
    return i == 0 ? latencies[plateaus[0].first].at <= kWithinAnyFirstLevel
                  : !finder.MayHideLevel(plateaus[i - 1], plateaus[i]);
  };
  for (size_t i = 0; i < plateaus.size() && follows_on(i); ++i) {
    const double next =
        i + 1 < plateaus.size() ? finder.MiddleLatency(plateaus[i + 1]) : finder.LastLatency();
    const auto bytes = finder.Edge(plateaus[i], next);
    if (!bytes) break;
    hierarchy.caches.push_back({*bytes, plateaus[i].low});
  }
  const Plateau& last = plateaus.back();
  const uint64_t beyond_caches = std::max(kLeastForMemory, 2 * reported_cache_bytes.value_or(0));
  if (plateaus.size() > 1 && latencies[last.last].at >= beyond_caches &&
      finder.LastLatency() <= kMostCreep * last.low) {
    hierarchy.memory_latency_ns = finder.MiddleLatency(last);
    hierarchy.has_every_cache =
        hierarchy.caches.size() + 1 == plateaus.size() && follows_on(plateaus.size() - 1);
    if (hierarchy.has_every_cache) {
      if (const auto shelf = finder.Shelf(hierarchy.caches.back(), finder.MiddleLatency(last)))
        hierarchy.caches.push_back(*shelf);
    }
  }
  return hierarchy;
}

std::optional<uint64_t> FindLineBytes(const Curve& latencies) {
  constexpr double kLeastRise = 1.2;
  constexpr double kLeastShareOfRise = 0.6;
  const Curve floor = LowerEnvelope(latencies);
  // One point alone, at either end, may be noise.
  for (size_t i = 2; i + 1 < floor.size(); ++i) {
    const double rise = floor[i].value / floor[i - 1].value;
    const double whole = floor[floor.size() - 2].value / floor[0].value;
    if (rise >= kLeastRise && std::log(rise) >= kLeastShareOfRise * std::log(whole) &&
        floor[i].at <= 2 * floor[i - 1].at)
      return floor[i].at;
  }
  return std::nullopt;
}

}  // namespace malibench

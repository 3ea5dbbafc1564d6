#include "bench/measure/search.h"

#include <algorithm>
#include <set>

namespace malibench {
namespace {

// The largest step that does not pass `wanted`, or else the first.
uint32_t Nearest(const std::vector<uint32_t>& steps, uint32_t wanted) {
  const auto above = std::ranges::upper_bound(steps, wanted);
  return above == steps.begin() ? steps.front() : above[-1];
}

Shape Within(const ShapeSpace& space, const Shape& shape) {
  return {Nearest(space.widths, shape.width), Nearest(space.items, shape.items),
          Nearest(space.groups, shape.group)};
}

std::vector<Shape> Neighbours(const Shape& shape) {
  const auto [width, items, group] = shape;
  return {{width, items * 2, group}, {width, items, group * 2}, {width, items, group / 2},
          {width * 2, items, group}, {width / 2, items, group}, {width, items / 2, group}};
}

// A later time for a shape replaces the earlier one.
void Rank(std::vector<ShapeTime>& ranking, const ShapeTime& timed) {
  std::erase_if(ranking, [&](const ShapeTime& known) { return known.shape == timed.shape; });
  ranking.insert(std::ranges::upper_bound(ranking, timed.time, {}, &ShapeTime::time), timed);
}

// The leaders that lie within `margin` times the best, or none if the best has no rival.
std::vector<ShapeTime> Contenders(std::vector<ShapeTime> ranking, double margin, size_t most) {
  const double slowest = margin * ranking[0].time;
  std::erase_if(ranking, [&](const ShapeTime& one) { return one.time > slowest; });
  ranking.resize(ranking.size() < 2 ? 0 : std::min(most, ranking.size()));
  return ranking;
}

}  // namespace

std::vector<Shape> SeedShapes(const ShapeSpace& space) {
  std::vector<Shape> seeds;
  // What wins on Midgard and most GPUs, the plainest, what wins on CPUs, and many loads in flight.
  for (const Shape seed : {Shape{4, 1, 256}, {1, 1, 256}, {16, 1, 256}, {1, 4, 256}}) {
    if (std::ranges::find(seeds, Within(space, seed)) == seeds.end())
      seeds.push_back(Within(space, seed));
  }
  return seeds;
}

std::vector<ShapeTime> ShortSearch(const ShapeSpace& space, size_t limit, const TimeShape& time) {
  std::vector<ShapeTime> ranking;
  std::set<Shape> seen;
  for (size_t tried = 0; tried < limit; ++tried) {
    std::vector<Shape> candidates = SeedShapes(space);
    for (const ShapeTime& known : ranking) {
      for (const Shape& near : Neighbours(known.shape)) candidates.push_back(Within(space, near));
    }
    const auto next =
        std::ranges::find_if(candidates, [&](const Shape& shape) { return !seen.contains(shape); });
    if (next == candidates.end()) break;
    const ShapeTime timed = time(*next, Effort::kBrief);
    seen.insert({*next, timed.shape});
    Rank(ranking, timed);
  }
  return ranking;
}

void Settle(std::vector<ShapeTime>& ranking, const TimeShape& time) {
  constexpr int kTurns = 5;
  for (int turn = 0; turn < kTurns; ++turn) {
    // Every shape gets a second chance, since a disturbance can put the best one last.
    const std::vector<ShapeTime> contenders =
        turn == 0 ? ranking : Contenders(ranking, 1.5, ranking.size());
    for (const ShapeTime& contender : contenders) {
      const ShapeTime timed = time(contender.shape, Effort::kBrief);
      const auto known = std::ranges::find(ranking, timed.shape, &ShapeTime::shape);
      // A disturbance only ever adds time.
      if (known == ranking.end() || timed.time < known->time) Rank(ranking, timed);
    }
  }
}

std::vector<ShapeTime> FullSearch(const ShapeSpace& space, const TimeShape& time) {
  std::vector<ShapeTime> ranking;
  for (const Shape& shape : space.All()) Rank(ranking, time(shape, Effort::kGlance));
  for (const ShapeTime& one : Contenders(ranking, 1.3, ranking.size()))
    Rank(ranking, time(one.shape, Effort::kBrief));
  for (const ShapeTime& one : Contenders(ranking, 1.05, 12))
    Rank(ranking, time(one.shape, Effort::kThorough));
  return ranking;
}

}  // namespace malibench

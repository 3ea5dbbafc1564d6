#include "bench/worker/search.h"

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

void Retime(std::vector<ShapeTime>& ranking, double margin, size_t most, Effort effort,
            const TimeShape& time) {
  std::vector<ShapeTime> contenders = ranking;
  std::erase_if(contenders,
                [&](const ShapeTime& one) { return one.time > margin * ranking[0].time; });
  contenders.resize(std::min(most, contenders.size()));
  if (contenders.size() < 2) return;
  for (const ShapeTime& contender : contenders) Rank(ranking, time(contender.shape, effort));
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

std::vector<ShapeTime> FullSearch(const ShapeSpace& space, const TimeShape& time) {
  std::vector<ShapeTime> ranking;
  for (const Shape& shape : space.All()) Rank(ranking, time(shape, Effort::kGlance));
  Retime(ranking, 1.3, ranking.size(), Effort::kBrief, time);
  Retime(ranking, 1.05, 12, Effort::kThorough, time);
  return ranking;
}

}  // namespace malibench

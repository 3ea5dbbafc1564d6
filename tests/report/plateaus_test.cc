#include "report/portrait/plateaus.h"

#include <cmath>
#include <functional>
#include <random>

#include "base/units.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Curve Sampled(const std::function<double(uint64_t)>& latency, uint64_t largest = 256 * kMiB) {
  Curve curve;
  for (uint64_t bytes = kKiB; bytes <= largest;) {
    curve.push_back({bytes, latency(bytes)});
    const bool fine = bytes >= 32 * kMiB && bytes < 64 * kMiB;
    bytes += fine ? 8 * kMiB : bytes < 4 * kKiB ? bytes : bytes / (bytes % 3 == 0 ? 3 : 2);
  }
  return curve;
}

// Each latency holds up to its footprint, and the last from there on.
std::function<double(uint64_t)> Stairs(const Curve& stairs) {
  return [=](uint64_t bytes) {
    return std::ranges::lower_bound(stairs.begin(), stairs.end() - 1, bytes, {}, &CurvePoint::at)
        ->value;
  };
}

std::vector<uint64_t> CacheSizes(const Curve& curve) {
  std::vector<uint64_t> sizes;
  for (const CacheLevel& level : FindLevels(curve, {}).caches) sizes.push_back(level.bytes);
  return sizes;
}

// The shape of an H200's curve, whose second cache has a near half and a far one.
Curve SplitCacheStairs() {
  return {{192 * kKiB, 21}, {256 * kKiB, 90}, {16 * kMiB, 145}, {24 * kMiB, 146},
          {32 * kMiB, 234}, {56 * kMiB, 266}, {0, 337}};
}

}  // namespace

TEST(Plateaus, TheFarHalfOfACacheIsALevelOnlyWhereItIsPlain) {
  EXPECT_THAT(CacheSizes(Sampled(Stairs(SplitCacheStairs()))),
              testing::ElementsAre(192 * kKiB, 24 * kMiB, 56 * kMiB));
  std::mt19937 random(5);
  for (int i = 0; i < 200; ++i) {
    Curve curve = Sampled(Stairs(SplitCacheStairs()));
    for (CurvePoint& point : curve)
      point.value *= 1 + 0.06 * static_cast<double>(random()) / 0x1p32;
    curve[random() % 10].value *= 5;
    const Hierarchy found = FindLevels(curve, 50 * kMiB);
    ASSERT_THAT(CacheSizes(curve),
                testing::AnyOf(testing::ElementsAre(192 * kKiB, 24 * kMiB),
                               testing::ElementsAre(192 * kKiB, 24 * kMiB, 56 * kMiB)));
    ASSERT_NEAR(found.caches[0].latency_ns, 21, 2);
    ASSERT_NEAR(found.caches[1].latency_ns, 145, 14);
    ASSERT_NEAR(found.memory_latency_ns.value_or(0), 337, 33);
    ASSERT_TRUE(found.has_every_cache);
  }
}

TEST(Plateaus, ARampOfAnySlopeHasNoLevel) {
  for (int hundredths = 0; hundredths <= 100; ++hundredths) {
    const Hierarchy found =
        FindLevels(Sampled([&](uint64_t bytes) {
                     return std::pow(static_cast<double>(bytes), hundredths / 100.0);
                   }),
                   {});
    EXPECT_TRUE(found.caches.empty()) << hundredths;
    EXPECT_FALSE(found.memory_latency_ns) << hundredths;
  }
  EXPECT_TRUE(CacheSizes({}).empty());
}

TEST(Plateaus, TheStepOfATlbIsNoLevel) {
  const Curve curve =
      Sampled(Stairs({{32 * kKiB, 1}, {256 * kKiB, 4}, {kMiB, 5.5}, {32 * kMiB, 80}, {0, 115}}));
  EXPECT_THAT(CacheSizes(curve), testing::ElementsAre(32 * kKiB, kMiB));
}

TEST(Plateaus, ALevelTooShortToBeSeenEndsTheList) {
  const Curve curve = Sampled(Stairs({{32 * kKiB, 1}, {96 * kKiB, 4}, {4 * kMiB, 16}, {0, 90}}));
  EXPECT_THAT(CacheSizes(curve), testing::ElementsAre(32 * kKiB));
  EXPECT_FALSE(FindLevels(curve, {}).has_every_cache);
}

TEST(Plateaus, ACurveThatStopsShortShowsNoMemory) {
  const Hierarchy found = FindLevels(Sampled(Stairs(SplitCacheStairs()), 16 * kMiB), 50 * kMiB);
  EXPECT_EQ(found.caches.size(), 1U);
  EXPECT_FALSE(found.memory_latency_ns);
  EXPECT_FALSE(found.has_every_cache);
}

TEST(Plateaus, AnEdgeOrAStartThatWasNotMeasuredIsUnclear) {
  const auto without = [](uint64_t from, uint64_t to) {
    Curve curve = Sampled(Stairs(SplitCacheStairs()));
    std::erase_if(curve,
                  [&](const CurvePoint& point) { return point.at >= from && point.at <= to; });
    return CacheSizes(curve);
  };
  EXPECT_THAT(without(64 * kKiB, 256 * kKiB), testing::IsEmpty());
  EXPECT_THAT(without(kKiB, 256 * kKiB), testing::IsEmpty());
  EXPECT_THAT(without(2 * kMiB, 4 * kMiB), testing::ElementsAre(192 * kKiB, 24 * kMiB, 56 * kMiB));
}

TEST(Plateaus, ALineIsWhereMostOfTheRiseIs) {
  const auto line = [](const std::vector<double>& times) {
    Curve curve;
    for (const double time : times) curve.push_back({uint64_t{4} << curve.size(), time});
    return FindLineBytes(curve);
  };
  EXPECT_EQ(line({50, 51, 50, 52, 95, 96, 99}), 64U);
  EXPECT_EQ(line({50, 90, 50, 52, 95, 140, 99}), 64U);
  EXPECT_EQ(line({50, 50, 51, 50, 52, 51, 90}), std::nullopt);
  EXPECT_EQ(line({40, 49, 60, 73, 90, 110, 135}), std::nullopt);
  EXPECT_EQ(line({}), std::nullopt);
}

}  // namespace malibench

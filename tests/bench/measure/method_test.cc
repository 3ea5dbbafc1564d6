// The parts of measuring that need no device.
#include <cmath>

#include "bench/measure/annotate.h"
#include "bench/measure/measurer.h"
#include "kernels/catalogue.h"
#include "kernels/moves/moves.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Profile Gpu(uint64_t memory, bool shared) {
  return {{.name = "GPU",
           .type = "gpu",
           .memory_bytes = memory,
           .max_allocation_bytes = memory / 4,
           .shares_host_memory = shared}};
}

Case Named(const std::string& name) { return Select({.filter = "^" + name + "$"}).at(0); }

BoardState At(double mhz, double celsius) {
  return {.gpu = {.name = "gpu", .mhz = mhz, .max_mhz = 600, .governor = "simple_ondemand"},
          .temperatures = {{"gpu-thermal", celsius, 70}}};
}

Trial Bowl(const Configuration& shape) {
  const auto off = [](double value, double best) { return std::abs(std::log2(value / best)); };
  return {shape, 100 + 20 * off(shape.Integer(kWidth, 1), 8) +
                     10 * off(shape.Integer(kItems, 1), 2) +
                     5 * off(shape.Integer(kGroup, 1), 128)};
}

}  // namespace

TEST(Sampling, StopsOnLowNoiseAndFlagsOnlyTheLastReading) {
  std::vector<bool> flags;
  const Timing timing = TakeSamples("a", {.least_seconds = 0, .most_seconds = 1e3}, [&](bool last) {
    flags.push_back(last);
    return Reading{9, 5};
  });
  EXPECT_EQ(timing.count, 10U);
  EXPECT_EQ(timing.time, 5);
  EXPECT_EQ(std::ranges::find(flags, true), flags.end() - 1);
}

TEST(Sampling, TakesFourTimesTheSamplesForTwiceTheNoise) {
  const auto samples = [](double spread) {
    int count = 0;
    return TakeSamples("a", {.least_seconds = 0, .most_seconds = 1e3},
                       [&](bool) { return Reading{1 + (++count % 3 - 1) * spread / 2}; })
        .count;
  };
  EXPECT_EQ(samples(0.02), 160U);
  EXPECT_EQ(samples(0.04), 640U);
}

TEST(Sampling, EndsAtItsLimitsHoweverNoisy) {
  double time = 1;
  const auto noisy = [&](bool) { return Reading{time *= 1.1}; };
  EXPECT_EQ(TakeSamples("a", {3, 10, 50, 0, 1e3}, noisy).count, 50U);
  EXPECT_EQ(TakeSamples("a", {3, 10, 50, 0, 0}, noisy).count, 3U);
}

TEST(Sampling, FallsBackToTheHostOnlyIfManyReadingsAreRejected) {
  int count = 0;
  const auto rejecting = [&](int every) {
    return TakeSamples("a", {10, 10, 10},
                       [&](bool) { return ++count % every == 0 ? Reading{9} : Reading{9, 5}; });
  };
  EXPECT_EQ(rejecting(10).time, 5);
  EXPECT_EQ(rejecting(2).time, 9);
}

TEST(Timer, RejectsImpossibleStamps) {
  const auto time = [](Stamps stamps) {
    return DeviceTime({1e6, {stamps}}, Interval::kStartToEnd, 1);
  };
  EXPECT_EQ(time({1, 2, 1000, 1500}), 500);
  EXPECT_EQ(time({}), std::nullopt);
  EXPECT_EQ(time({1, 2, 1000, 1000}), std::nullopt);
  EXPECT_EQ(time({1, 2, 13079693137503322112U, 34359738377}), std::nullopt);
  EXPECT_EQ(time({1, 2, 1000, 5'000'000}), std::nullopt);
}

TEST(Search, TheShortOneClimbsToTheBestWithinItsLimit) {
  int tries = 0;
  const auto ranking = ShortSearch(AnyShape(), 12, [&](const Configuration& shape, Effort) {
    ++tries;
    return Bowl(shape);
  });
  EXPECT_EQ(tries, 12);
  EXPECT_LE(ranking[0].time, 105);
}

TEST(Search, SettlingUndoesOneDisturbedTiming) {
  const Configuration best = Shape(8, 2, 128);
  std::vector<Trial> ranking = {Bowl(Shape(8, 2, 64)),
                                Bowl(Shape(8, 1, 128)),
                                Bowl(Shape(4, 2, 128)),
                                Bowl(Shape(1, 1, 32)),
                                {best, 900}};
  Settle(ranking, [](const Configuration& shape, Effort) { return Bowl(shape); });
  EXPECT_EQ(ranking[0].config, best);
  EXPECT_EQ(ranking.size(), 5U);
}

TEST(Search, TheFullOneTriesAllAndDropsLosersEarly) {
  std::map<Effort, int> tries;
  const auto ranking = FullSearch(AnyShape(), [&](const Configuration& shape, Effort effort) {
    ++tries[effort];
    return Bowl(shape);
  });
  EXPECT_EQ(ranking.size(), 100U);
  EXPECT_EQ(ranking[0].config, Shape(8, 2, 128));
  EXPECT_LT(tries[Effort::kBrief], 50);
  EXPECT_EQ(tries[Effort::kThorough], 3);
}

TEST(Sizing, ALargeGpuGetsGibibyteHeadlines) {
  const Sizing sizing(Gpu(80 * kGiB, false), 16 * kGiB, {});
  for (const char* name : {"copy/best", "gather/pattern:identity", "stencil/vectorised"}) {
    EXPECT_EQ(sizing.ParamsFor(Named(name)).array_bytes, kGiB);
  }
}

TEST(Sizing, TheQuickSuiteLeavesAnXu4RoomToBreathe) {
  const Sizing sizing(Gpu(2090344448, true), 2090344448, {});
  for (const Case& known : Select({})) {
    const Params params = sizing.ParamsFor(known);
    EXPECT_LE(params.array_bytes, 32 * kMiB) << known.name();
    EXPECT_LE(sizing.HostBytes(known.plan(params)), 128 * kMiB) << known.name();
  }
  EXPECT_THROW(sizing.ParamsFor(Named("copy/sweep/size:1GiB")), Unsupported);
}

TEST(Sizing, ASizeThatCannotFitIsRefusedWithTheLargestThatCan) {
  const Cases cases = {Named("copy/best"), Named("stencil/vectorised")};
  const auto error = [&](uint64_t size, uint64_t available) {
    return ErrorOf(
        [&] { Sizing(Gpu(2 * kGiB, true), 2 * kGiB, size).CheckChosenSize(cases, available); });
  };
  EXPECT_THAT(error(900 * kGiB, kGiB), HasSubstr("--size 256MiB"));
  EXPECT_EQ(error(256 * kMiB, kGiB), "nothing was thrown");
  EXPECT_THAT(error(256 * kMiB, 400 * kMiB), HasSubstr("--size 100MiB"));
}

TEST(Thermostat, WarmsUpUntilTheClockStopsRising) {
  std::vector<double> ramp = {480, 480, 350, 177};
  Thermostat thermostat([&] { return At(ramp.back(), 50); }, true, 0);
  Stopwatch step;
  thermostat.WarmUp([&] {
    if (ramp.size() > 1 && step.Seconds() > 0.05) {
      ramp.pop_back();
      step = {};
    }
  });
  EXPECT_EQ(thermostat.Throttling(At(480, 50)), std::nullopt);
  EXPECT_EQ(thermostat.Throttling(At(420, 50)), "the GPU's clock fell from 480 to 420 MHz");
  EXPECT_EQ(thermostat.Throttling(At(480, 71)), "gpu-thermal passed its trip point of 70 °C");
  EXPECT_EQ(thermostat.LowClock(At(480, 50)), "the GPU ran at 480 of 600 MHz");
}

TEST(Thermostat, StopsWaitingForABoardThatNeverCools) {
  Thermostat thermostat([] { return At(600, 90); }, true, 0.01);
  EXPECT_TRUE(thermostat.CoolDown());
  EXPECT_TRUE(thermostat.CoolDown());
  EXPECT_FALSE(thermostat.CoolDown());
}

TEST(Remarks, ARateAboveThePeakIsFlaggedUnlessACacheExplainsIt) {
  const auto remarked = [](uint64_t size) {
    Measurement measurement{.round_times = {1}, .bytes = 2 * size};
    RemarkOnRate(CopyPlan({size}), {.cache_bytes = kMiB}, {.peak_bytes_per_second = 13.2e9},
                 measurement);
    return measurement;
  };
  EXPECT_THAT(remarked(32 * kMiB).warnings, ElementsAre(HasSubstr("above the memory's peak")));
  EXPECT_THAT(remarked(64 * kKiB).warnings, IsEmpty());
  EXPECT_THAT(remarked(64 * kKiB).notes, ElementsAre(HasSubstr("fit in the cache")));
}

}  // namespace malibench

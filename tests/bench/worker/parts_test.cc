// The parts of measuring that need no device.
#include "bench/timing/doubling.h"
#include "bench/worker/annotate.h"
#include "bench/worker/measurer.h"
#include "kernels/catalogue.h"
#include "kernels/moves/moves.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Profile Gpu(uint64_t memory, bool shared) {
  return {{.name = "GPU",
           .type = DeviceType::kGpu,
           .memory_bytes = memory,
           .max_allocation_bytes = memory / 4,
           .shares_host_memory = shared},
          {},
          {.zero_copy = shared}};
}

Case Named(const std::string& name) { return Select({.filter = "^" + name + "$"}).at(0); }

std::vector<Array> ArraysOf(const std::vector<std::string>& names) {
  std::vector<Plan> plans;
  plans.reserve(names.size());
  for (const std::string& name : names) plans.push_back(Named(name).plan({kMiB}));
  return DistinctArrays(plans);
}

// Its launches take these times in turn.
class ListedTimes : public Workload {
 public:
  explicit ListedTimes(std::vector<double> times) : times_(std::move(times)) {}
  Configuration Ready(const Configuration& wanted) override { return wanted; }
  Reading Launch(const Configuration& /*config*/) override {
    return {times_[launches_++ % times_.size()]};
  }
  void Poison(const Configuration& /*config*/) override {}
  void Verify() override {}

 private:
  std::vector<double> times_;
  size_t launches_ = 0;
};

double Doubling(const std::vector<double>& whole_times, const std::vector<double>& half_times) {
  ListedTimes whole(whole_times);
  ListedTimes half(half_times);
  return DoubledSteps(whole, half, {}, {100}, /*on_host=*/true);
}

}  // namespace

TEST(Doubling, LeavesOutTheLaunchAndSeesPastStalls) {
  EXPECT_DOUBLE_EQ(Doubling({300}, {200}), 2);
  EXPECT_DOUBLE_EQ(Doubling({300}, {900, 800, 700, 200}), 2);
  EXPECT_FALSE(IsAboutDouble(Doubling({250}, {200})));
  EXPECT_THAT(ErrorOf([] { RequireGrowth(Doubling({205}, {200})); }),
              HasSubstr("twice the steps took 1.05×"));
}

TEST(Arithmetic, IsSetBesideThePeakAtItsClockAndFlaggedAboveTheTop) {
  const DeviceInfo device{.compute_units = 4, .multiply_adds_per_clock = {{"float", 8}}};
  const auto remarked = [&](const char* type, uint64_t flops) {
    Measurement measurement{.times = {{1e9}}, .work = {.flops = flops}};
    RemarkOnArithmetic({.multiply_adds_of = type}, device, {.gpu = {"gpu", 300, 600}}, measurement);
    return measurement;
  };
  EXPECT_EQ(remarked("float", 38'000'000'000).metrics[kPeakFlops], 19.2e9);
  EXPECT_THAT(remarked("float", 38'000'000'000).warnings, IsEmpty());
  EXPECT_THAT(remarked("float", 76'800'000'000).warnings,
              ElementsAre(HasSubstr("2.0× the theoretical peak")));
  EXPECT_EQ(remarked("char", 1).metrics[kPeakFlops], std::nullopt);
}

TEST(Samples, FallBackToTheHostOnlyIfMostReadingsAreRejected) {
  const auto believing = [](uint32_t every) {
    Samples samples;
    for (uint32_t turn = 0; turn < 12; ++turn)
      samples.Add(turn, {{1, 9, turn % every == 0 ? 1U : 0U, 5}});
    return samples.Summary().time;
  };
  EXPECT_EQ(believing(2), 5);
  EXPECT_EQ(believing(4), 9);
}

TEST(Samples, AreNeverComparedAcrossTwoClocks) {
  Samples on_device;
  Samples on_host;
  on_device.Add(0, {{1, 9, 1, 5}});
  on_host.Add(0, {{1, 18, 0, 0}});
  EXPECT_DOUBLE_EQ(on_host.Against(on_device).ratio, 2);
}

TEST(Timer, ALaunchExplainsALittleOfTheWaitAndNoMore) {
  EXPECT_TRUE(ExplainsWait(5e3, 2.5e5, 2e5));
  EXPECT_TRUE(ExplainsWait(30e6, 40e6, 2e5));
  EXPECT_FALSE(ExplainsWait(1e6, 40e6, 2e5));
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

TEST(Pool, SharesEqualInputsAndScratchOutputsOnly) {
  EXPECT_EQ(ArraysOf({"copy/best", "copy/driver"}).size(), 2U);
  EXPECT_EQ(ArraysOf({"gather/pattern:random", "scatter/pattern:random"}).size(), 3U);
  EXPECT_EQ(ArraysOf({"gather/pattern:random", "gather/pattern:reversed"}).size(), 4U);
  EXPECT_EQ(ArraysOf({"fanout/fused/outputs:8"}).size(), 9U);
  // What is prepared or updated in place must survive the others' launches.
  EXPECT_EQ(ArraysOf({"scatter/remedy:inverse", "scatter/remedy:inverse"}).size(), 5U);
  EXPECT_EQ(ArraysOf({"stencil/update:in-place", "stencil/update:in-place"}).size(), 4U);
}

TEST(Sizing, ALargeGpuGetsGibibyteHeadlines) {
  const Sizing sizing(Gpu(80 * kGiB, false), 16 * kGiB, {});
  for (const char* name : {"copy/best", "gather/pattern:identity", "stencil/vectorised"}) {
    EXPECT_EQ(sizing.ParamsFor(Named(name)).array_bytes, kGiB);
  }
}

TEST(Sizing, TheQuickSuiteLeavesAnXu4RoomToBreathe) {
  Profile xu4 = Gpu(2090344448, true);
  xu4.info.extensions = {"cl_khr_fp16"};
  const Sizing sizing(xu4, 2090344448, {});
  for (const Case& bench_case : Select({})) {
    const Params params = sizing.ParamsFor(bench_case);
    EXPECT_LE(params.array_bytes, 32 * kMiB) << bench_case.name();
    EXPECT_LE(sizing.HostBytes(bench_case.plan(params).Arrays()), 128 * kMiB) << bench_case.name();
  }
  const auto filling = [](uint64_t bytes) { return std::vector{In("in", bytes / 4, Noise{})}; };
  EXPECT_TRUE(sizing.FitsEasily(filling(256 * kMiB)));
  EXPECT_FALSE(sizing.FitsEasily(filling(384 * kMiB)));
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

TEST(Sizing, TheStagingBufferCountsAgainstBothMemories) {
  const Sizing sizing(Gpu(4 * kGiB, false), 8 * kGiB, {});
  const Array large = In("in", 200 * kMiB, Noise{});
  EXPECT_EQ(sizing.HostBytes({large}), 128 * kMiB);
  EXPECT_TRUE(sizing.Fits({large, large, large}));
  // They alone would come to less than the four fifths that may be used.
  EXPECT_FALSE(sizing.Fits({large, large, large, large}));
}

TEST(Sizing, ScratchThatDoesNotFitCostsOnlyItsCase) {
  const Case binned = Named("scatter/remedy:binned-2");
  const Sizing sizing(Gpu(2 * kGiB, true), 2 * kGiB, 256 * kMiB);
  EXPECT_EQ(ErrorOf([&] { sizing.CheckChosenSize({binned}, kGiB); }), "nothing was thrown");
  EXPECT_THAT(ErrorOf([&] { sizing.ParamsFor(binned); }), HasSubstr("does not fit"));
}

TEST(Remarks, ARateAboveThePeakIsFlaggedUnlessACacheExplainsIt) {
  const auto remarked = [](uint64_t size) {
    Measurement measurement{.times = {{1}}, .work = {.bytes = 2 * size}};
    RemarkOnRate(CopyPlan({size}), {.cache_bytes = kMiB}, {.peak_bytes_per_second = 13.2e9},
                 measurement);
    return measurement;
  };
  EXPECT_THAT(remarked(32 * kMiB).warnings, ElementsAre(HasSubstr("above the memory's peak")));
  EXPECT_THAT(remarked(64 * kKiB).warnings, IsEmpty());
  EXPECT_THAT(remarked(64 * kKiB).notes, ElementsAre(HasSubstr("fit in the cache")));
}

TEST(Remarks, AbsurdNoiseAndTheLaunchFloorAreMarked) {
  Measurement measurement{.times = {.medians = {8e3}, .noise = 0.55, .iterations = 100},
                          .work = {.bytes = 8192}};
  measurement.metrics.Set(kLaunchFloor, 7e3);
  measurement.RemarkOnNoise();
  RemarkOnRate(CopyPlan({4096}), {}, {}, measurement);
  EXPECT_THAT(measurement.warnings, ElementsAre(HasSubstr("vary by more than 25%")));
  EXPECT_THAT(measurement.notes, ElementsAre(HasSubstr("its rate is not the memory's")));
}

}  // namespace malibench

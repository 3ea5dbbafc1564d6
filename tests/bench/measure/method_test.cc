// The method of measuring, on the simulated board. scoring_test.cc counts how often it is right.
#include <cmath>

#include "tests/simulation/rig.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

double Bowl(const Configuration& shape) {
  const auto off = [&](const char* axis, double best) {
    return std::abs(std::log2(static_cast<double>(shape.Integer(axis, 1)) / best));
  };
  return 2e-3 * (1 + 0.2 * off(kWidth, 8) + 0.1 * off(kItems, 2) + 0.05 * off(kGroup, 128));
}

struct OneKernel {
  explicit OneKernel(const simulation::Scenario& scenario,
                     const simulation::Kernel::Cost& cost = Bowl)
      : world(scenario), kernel(world, cost) {}

  Proceedings Sit(const Space& space = Shapes(), const SearchLimits& search = {},
                  const SamplingLimits& sampling = {}) {
    return method.Sit({{.work = &kernel, .space = space}}, {}, search, sampling);
  }

  // The measured time over the true one at the top clock.
  double Error(const Timed& timed) const {
    return timed.timing.time / 1e9 / (kernel.cost(timed.config) + simulation::Board::kLaunchFloor);
  }

  simulation::World world;
  simulation::Kernel kernel;
  Method method{world, /*gpu=*/true, /*cool_down_seconds=*/60};
};

// Its sensors say what the test tells them to.
struct Scripted : simulation::World {
  Scripted() : World({}) {}
  BoardState Sense() override { return state; }

  BoardState state;
  Launcher launcher{*this, /*gpu=*/true};
  Thermostat thermostat{launcher, /*cool_down_seconds=*/5};

  std::string Throttling(const BoardState& first, const BoardState& then) {
    state = first;
    thermostat.Begin();
    state = then;
    thermostat.Watch(/*surely=*/true);
    return thermostat.throttling().value_or("");
  }
};

BoardState At(std::optional<double> mhz, double celsius, const char* governor = "performance") {
  return {.gpu = {.name = "gpu", .mhz = mhz, .max_mhz = 600, .governor = governor},
          .temperatures = {{"gpu-thermal", celsius, 75}}};
}

}  // namespace

TEST(Method, FindsTheBestShapeThoughEachBuildDropsTheClock) {
  OneKernel bench({.governor = true});
  const Timed timed = bench.Sit(AnyShape()).timed[0];
  EXPECT_EQ(timed.config, Shape(8, 2, 128));
  EXPECT_LE(timed.trials.size(), 30U);
  EXPECT_NEAR(bench.Error(timed), 1, 0.02);
}

TEST(Method, FindsABestShapeBeyondAPlateauInASmallSpace) {
  OneKernel bench({}, [](const Configuration& shape) {
    return shape.Integer(kGroup, 1) == 32 ? 2e-3 : 2.2e-3;
  });
  EXPECT_EQ(bench.Sit(AnyGroup(16)).timed[0].config, Shape(16, 1, 32));
}

TEST(Method, ATuningTriesAndChecksEveryShape) {
  OneKernel bench({.stalls = true});
  const Timed timed = bench.Sit(AnyShape(), {.every_shape = true, .thorough = true}).timed[0];
  EXPECT_EQ(timed.config, Shape(8, 2, 128));
  EXPECT_EQ(timed.trials.size(), 100U);
  EXPECT_GE(bench.kernel.checks, 100);
}

TEST(Method, WarmsUpWithOrWithoutASensor) {
  for (const bool sensors : {false, true}) {
    OneKernel bench({.governor = true, .sensors = sensors});
    const Proceedings proceedings = bench.Sit(Shapes(), {}, {.launches = 3});
    EXPECT_EQ(proceedings.timed[0].timing.launches, 3U);
    EXPECT_NEAR(bench.Error(proceedings.timed[0]), 1, 0.02);
    EXPECT_EQ(proceedings.throttling, std::nullopt);
  }
}

TEST(Method, GivesNoTimeIfOnlyTheCheckedLaunchDoesTheWork) {
  for (const bool governor : {false, true}) {
    OneKernel bench({.governor = governor}, [](const Configuration&) { return 0.04; });
    bench.kernel.unchecked_share = 1.0 / 40;
    EXPECT_THAT(ErrorOf([&] { bench.Sit(); }), HasSubstr("the checked launch took"));
  }
}

TEST(Method, TurnsToTheHostsClockIfTheEventsFailTheirTestAfterwards) {
  OneKernel bench({});
  bench.world.events_hold = false;
  const Timing timing = bench.Sit().timed[0].timing;
  EXPECT_TRUE(timing.on_host);
  EXPECT_EQ(timing.time, timing.host_time);
}

TEST(Method, MeasuresAgainAfterARestAndSaysSo) {
  OneKernel bench({.heat = true, .sensors = true});
  Proceedings proceedings;
  for (int sitting = 0; sitting < 200 && !proceedings.rested; ++sitting) {
    proceedings = bench.Sit(Shapes(), {}, {.seconds = 2});
    EXPECT_NEAR(bench.Error(proceedings.timed[0]), 1, 0.02);
  }
  EXPECT_TRUE(proceedings.rested);
  EXPECT_EQ(proceedings.throttling, std::nullopt);
}

TEST(Method, TwinsAgreeOnOneShapeAndTheWiderNeverLoses) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    OneKernel bench({.wander = true, .seed = seed});
    const auto timed = bench.method
                           .Sit({{0, &bench.kernel, AnyShape()},
                                 {1, &bench.kernel, AnyGroup(8)},
                                 {2, &bench.kernel, AnyShape()}},
                                {}, {}, {})
                           .timed;
    EXPECT_LE(timed[0].timing.time, timed[1].timing.time);
    EXPECT_EQ(timed[0].timing.time, timed[2].timing.time);
  }
}

TEST(Thermostat, HeatCountsOnlyWhereNoClockCanBeRead) {
  EXPECT_EQ(Scripted().Throttling(At(600, 76), At(600, 76)), "");
  EXPECT_THAT(Scripted().Throttling(At({}, 70), At({}, 76)), HasSubstr("passed its trip point"));
}

TEST(Thermostat, AFallCountsUnlessALightLoadExplainsIt) {
  EXPECT_EQ(Scripted().Throttling(At(600, 50), At(420, 50)),
            "the GPU's clock fell from 600 to 420 MHz");
  EXPECT_EQ(Scripted().Throttling(At(600, 50, "simple_ondemand"), At(420, 50, "simple_ondemand")),
            "");
  BoardState cooled = At(600, 50);
  cooled.cooling_state = 1;
  EXPECT_THAT(Scripted().Throttling(cooled, cooled), HasSubstr("cooling device"));
}

TEST(Thermostat, StopsRestingABoardThatNeverCools) {
  Scripted hot;
  for (int rest = 0; rest < 2; ++rest) {
    EXPECT_TRUE(hot.thermostat.RestsHelp());
    hot.Throttling(At({}, 90), At({}, 90));
    hot.thermostat.Rest();
    hot.thermostat.CountRest();
  }
  EXPECT_FALSE(hot.thermostat.RestsHelp());
  EXPECT_NEAR(hot.Now(), 10, 0.3);
}

}  // namespace malibench

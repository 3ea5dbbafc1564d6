// The method of measuring, on the simulated board. scoring_test.cc counts how often it is right.
#include <cmath>
#include <random>

#include "bench/measure/checked_launch.h"
#include "bench/measure/energy.h"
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

// A host that stalls in a third of its waits, and then rejects the launch's events.
class BusyHost : public Workload {
 public:
  BusyHost(Workload& work, uint32_t seed) : work_(work), random_(seed) { host_floor = 5e6; }
  Configuration Ready(const Configuration& wanted) override { return work_.Ready(wanted); }
  void Poison(const Configuration& config) override { work_.Poison(config); }
  void Verify() override { work_.Verify(); }
  Reading Launch(const Configuration& config) override {
    const Reading reading = work_.Launch(config);
    return random_() % 3 == 0 ? Reading{reading.host + 3e7} : reading;
  }

 private:
  Workload& work_;
  std::mt19937 random_;
};

TEST(Method, TakesNoStallOfABusyHostForTheWorkThatADriverSkipped) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    for (const bool skips : {false, true}) {
      OneKernel bench({}, [](const Configuration&) { return 0.04; });
      bench.kernel.unchecked_share = skips ? 1.0 / 40 : 1;
      BusyHost work(bench.kernel, seed);
      Launcher launcher(bench.world, /*gpu=*/true);
      Candidate candidate{&work};
      const Timing timing{.time = skips ? 1e6 : 4e7};
      EXPECT_THAT(ErrorOf([&] { CheckLikeTimed(launcher, candidate, timing); }),
                  HasSubstr(skips ? "the checked launch took" : "nothing was thrown"));
    }
  }
}

// It draws 4 W while its data are put back, and 10 W in its launch.
class InPlace : public Workload {
 public:
  InPlace(Surroundings& world, double restore_seconds) : world_(world), restore_(restore_seconds) {
    sets_up_each_launch = true;
  }
  Configuration Ready(const Configuration& wanted) override { return wanted; }
  void Poison(const Configuration& /*config*/) override {}
  void Verify() override {}
  void SetUpLaunch() override { Draw(4, restore_); }
  Reading Launch(const Configuration& /*config*/) override {
    SetUpLaunch();
    Draw(10, 0.001);
    return {1e6, 1e6};
  }
  double Joules() const { return world_.Now() + above_idle_; }

 private:
  void Draw(double watts, double seconds) {
    world_.Sleep(seconds);
    above_idle_ += (watts - 1) * seconds;
  }
  Surroundings& world_;
  double restore_;
  double above_idle_ = 0;
};

TEST(Energy, LeavesOutPuttingTheDataBackOrIsNotGiven) {
  const auto measure = [](double restore_seconds) {
    simulation::World world({});
    InPlace work(world, restore_seconds);
    return MeasureEnergy(world, {"rail", true, [&] { return work.Joules(); }}, work, {}).value();
  };
  EXPECT_NEAR(measure(0.002).watts, 10, 0.1);
  EXPECT_NEAR(measure(0.002).joules, 0.01, 1e-4);
  EXPECT_THROW(measure(0.05), EnergyUnknown);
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

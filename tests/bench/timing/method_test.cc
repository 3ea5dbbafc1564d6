// The method of measuring, on the simulated board. scoring_test.cc counts how often it is right.
#include <cmath>
#include <random>

#include "bench/timing/checked_launch.h"
#include "bench/timing/energy.h"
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
      : rig(scenario), kernel(rig, cost) {}

  SetTimings Time(const Space& space = Shapes(), const SamplingLimits& sampling = {}) {
    return timer.Time({{.workload = &kernel, .space = space}}, {}, sampling);
  }

  // The measured time over the true one at the top clock.
  double Error(const TrialTiming& timed) const {
    return timed.timing.time / 1e9 / (kernel.cost(timed.config) + simulation::Board::kLaunchFloor);
  }

  simulation::SimulatedRig rig;
  simulation::Kernel kernel;
  simulation::Timer timer{rig, /*cool_down_seconds=*/60};
};

// Its sensors say what the test tells them to.
struct Scripted : simulation::SimulatedRig {
  Scripted() : SimulatedRig({}) {}
  BoardState Sense() override { return state; }

  BoardState state;
  Launcher launcher{*this, /*gpu=*/true};
  ThrottleMonitor throttle{launcher, /*cool_down_seconds=*/5};

  std::string Throttling(const BoardState& first, const BoardState& then) {
    state = first;
    throttle.Begin();
    state = then;
    throttle.Watch(/*surely=*/true);
    return throttle.throttling().value_or("");
  }
};

BoardState At(std::optional<double> mhz, double celsius, const char* governor = "performance") {
  return {.gpu = {.name = "gpu", .mhz = mhz, .max_mhz = 600, .governor = governor},
          .temperatures = {{"gpu-thermal", celsius, 75}}};
}

}  // namespace

TEST(Method, FindsTheBestShapeThoughEachBuildDropsTheClock) {
  OneKernel bench({.governor = true});
  const TrialTiming timed = bench.Time(AnyShape()).trials[0];
  EXPECT_EQ(timed.config, Shape(8, 2, 128));
  EXPECT_LE(timed.ranking.size(), 30U);
  EXPECT_NEAR(bench.Error(timed), 1, 0.02);
}

TEST(Method, StopsAtALastWinnerThatStandsAndClimbsOnFromOneThatDoesNot) {
  const auto from = [](const std::vector<Configuration>& last_winners) {
    OneKernel bench({.governor = true});
    const TrialTiming timed =
        bench.timer
            .Time({{.workload = &bench.kernel, .space = AnyShape(), .last_winners = last_winners}})
            .trials[0];
    EXPECT_EQ(timed.config, Shape(8, 2, 128));
    EXPECT_EQ(bench.kernel.checks, 1);
    return timed.ranking.size();
  };
  EXPECT_EQ(from({Shape(8, 2, 128), Shape(8, 2, 256)}), 2U);
  EXPECT_GT(from({Shape(1, 8, 32), Shape(2, 8, 32)}), 6U);
}

TEST(Method, SpendsNoSpareTimeOnAQuestionThatSamplesCannotSettle) {
  simulation::SimulatedRig rig({});
  std::mt19937 random(1);
  const auto cost = [&](const Configuration&) { return 1e-2 * (1 + random() % 100 / 100.0); };
  simulation::Kernel one(rig, cost);
  simulation::Kernel other(rig, cost);
  const SetTimings timings = simulation::Timer(rig, 0).Time(
      {{0, &one, Shapes()}, {1, &other, Shapes()}}, {{0, 1, /*asked=*/true}});
  EXPECT_EQ(EstimateOf({timings.pairs[0].turns}, 1).Judge(), Verdict::kOpen);
  EXPECT_LE(timings.trials[0].timing.launches, 48U);
}

TEST(Method, FindsABestShapeBeyondAPlateauInASmallSpace) {
  OneKernel bench({}, [](const Configuration& shape) {
    return shape.Integer(kGroup, 1) == 32 ? 2e-3 : 2.2e-3;
  });
  EXPECT_EQ(bench.Time(AnyGroup(16)).trials[0].config, Shape(16, 1, 32));
}

TEST(Method, WarmsUpWithOrWithoutASensor) {
  for (const bool sensors : {false, true}) {
    OneKernel bench({.governor = true, .sensors = sensors});
    const SetTimings timings = bench.Time(Shapes(), {.launches = 3});
    EXPECT_EQ(timings.trials[0].timing.launches, 3U);
    EXPECT_NEAR(bench.Error(timings.trials[0]), 1, 0.02);
    EXPECT_EQ(timings.throttling, std::nullopt);
  }
}

TEST(Method, GivesNoTimeIfOnlyTheCheckedLaunchDoesTheWork) {
  for (const bool governor : {false, true}) {
    OneKernel bench({.governor = governor}, [](const Configuration&) { return 0.04; });
    bench.kernel.unchecked_share = 1.0 / 40;
    EXPECT_THAT(ErrorOf([&] { bench.Time(); }), HasSubstr("the checked launch took"));
  }
}

// A host that stalls in a third of its waits, and then rejects the launch's events.
class BusyHost : public Workload {
 public:
  BusyHost(Workload& workload, uint32_t seed) : workload_(workload), random_(seed) {
    host_floor = 5e6;
  }
  Configuration Ready(const Configuration& wanted) override { return workload_.Ready(wanted); }
  void Poison(const Configuration& config) override { workload_.Poison(config); }
  void Verify() override { workload_.Verify(); }
  Reading Launch(const Configuration& config) override {
    const Reading reading = workload_.Launch(config);
    return random_() % 3 == 0 ? Reading{reading.host + 3e7} : reading;
  }

 private:
  Workload& workload_;
  std::mt19937 random_;
};

TEST(Method, TakesNoStallOfABusyHostForTheWorkThatADriverSkipped) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    for (const bool skips : {false, true}) {
      OneKernel bench({}, [](const Configuration&) { return 0.04; });
      bench.kernel.unchecked_share = skips ? 1.0 / 40 : 1;
      BusyHost workload(bench.kernel, seed);
      Launcher launcher(bench.rig, /*gpu=*/true);
      Candidate candidate{&workload};
      const Timing timing{.time = skips ? 1e6 : 4e7};
      EXPECT_THAT(ErrorOf([&] { CheckLikeTimed(launcher, candidate, timing); }),
                  HasSubstr(skips ? "the checked launch took" : "nothing was thrown"));
    }
  }
}

// It draws 4 W while its data are put back, and 10 W in its launch.
class InPlace : public Workload {
 public:
  InPlace(Rig& rig, double restore_seconds) : rig_(rig), restore_(restore_seconds) {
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
  double Joules() const { return rig_.Now() + above_idle_; }

 private:
  void Draw(double watts, double seconds) {
    rig_.Sleep(seconds);
    above_idle_ += (watts - 1) * seconds;
  }
  Rig& rig_;
  double restore_;
  double above_idle_ = 0;
};

TEST(Energy, LeavesOutPuttingTheDataBackOrIsNotGiven) {
  const auto measure = [](double restore_seconds) {
    simulation::SimulatedRig rig({});
    InPlace workload(rig, restore_seconds);
    return MeasureEnergy(rig, {"rail", true, [&] { return workload.Joules(); }}, workload, {});
  };
  EXPECT_NEAR(measure(0.002).watts, 10, 0.1);
  EXPECT_NEAR(measure(0.002).joules, 0.01, 1e-4);
  EXPECT_THROW(measure(0.05), EnergyUnknown);
}

TEST(Method, TurnsToTheHostsClockIfTheEventsFailTheirTestAfterwards) {
  OneKernel bench({});
  bench.rig.events_hold = false;
  const Timing timing = bench.Time().trials[0].timing;
  EXPECT_TRUE(timing.on_host);
  EXPECT_EQ(timing.time, timing.host_time);
}

TEST(Method, MeasuresAgainAfterARestAndSaysSo) {
  OneKernel bench({.heat = true, .sensors = true});
  SetTimings timings;
  for (int set = 0; set < 200 && !timings.rested; ++set) {
    timings = bench.Time(Shapes(), {.seconds = 2});
    EXPECT_NEAR(bench.Error(timings.trials[0]), 1, 0.02);
  }
  EXPECT_TRUE(timings.rested);
  EXPECT_EQ(timings.throttling, std::nullopt);
}

TEST(Method, TwinsAgreeOnOneShapeAndTheWiderNeverLoses) {
  for (uint32_t seed = 0; seed < 5; ++seed) {
    OneKernel bench({.wander = true, .seed = seed});
    const auto timed = bench.timer
                           .Time({{0, &bench.kernel, AnyShape()},
                                  {1, &bench.kernel, AnyGroup(8)},
                                  {2, &bench.kernel, AnyShape()}})
                           .trials;
    EXPECT_LE(timed[0].timing.time, timed[1].timing.time);
    EXPECT_EQ(timed[0].timing.time, timed[2].timing.time);
  }
}

TEST(ThrottleMonitor, HeatCountsOnlyWhereNoClockCanBeRead) {
  EXPECT_EQ(Scripted().Throttling(At(600, 76), At(600, 76)), "");
  EXPECT_THAT(Scripted().Throttling(At({}, 70), At({}, 76)), HasSubstr("passed its trip point"));
}

TEST(ThrottleMonitor, AFallCountsUnlessALightLoadExplainsIt) {
  EXPECT_EQ(Scripted().Throttling(At(600, 50), At(420, 50)),
            "the GPU's clock fell from 600 to 420 MHz");
  EXPECT_EQ(Scripted().Throttling(At(600, 50, "simple_ondemand"), At(420, 50, "simple_ondemand")),
            "");
  BoardState cooled = At(600, 50);
  cooled.cooling_state = 1;
  EXPECT_THAT(Scripted().Throttling(cooled, cooled), HasSubstr("cooling device"));
}

TEST(ThrottleMonitor, StopsRestingABoardThatNeverCools) {
  Scripted hot;
  for (int rest = 0; rest < 2; ++rest) {
    EXPECT_TRUE(hot.throttle.RestsHelp());
    hot.Throttling(At({}, 90), At({}, 90));
    hot.throttle.Rest();
    hot.throttle.CountRest();
  }
  EXPECT_FALSE(hot.throttle.RestsHelp());
  EXPECT_NEAR(hot.Now(), 10, 0.3);
}

}  // namespace malibench

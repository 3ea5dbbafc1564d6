// The product's soak and its measure of energy, on boards whose truth is known.
#include "report/answers/endurance.h"

#include <cmath>
#include <functional>

#include "base/text.h"
#include "bench/timing/energy.h"
#include "bench/timing/soaker.h"
#include "tests/simulation/rig.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using simulation::Scenario;

// The rules were chosen on seeds under 100, and from 2000 to 2499.
constexpr uint32_t kFirstSeed = 3000;
constexpr uint32_t kSeeds = 100;
constexpr double kLength = 240;

// It notes the board's true clock at each launch, which the product may have no sensor for.
class Watched : public simulation::Kernel {
 public:
  explicit Watched(simulation::SimulatedRig& rig)
      : Kernel(rig, [](const Configuration&) { return 0.004; }), board_(rig.board) {}

  Reading Launch(const Configuration& config) override {
    const Reading reading = Kernel::Launch(config);
    if (!capped_at && board_.CapMhz() < 600) capped_at = board_.Now();
    if (board_.Now() > kLength / 2) {
      late_seconds += reading.host / 1e9;
      late_work += reading.host / 1e9 / (0.0002 + 0.004 * 600 / board_.CapMhz()) * 0.0042;
    }
    return reading;
  }

  std::optional<double> capped_at;
  double late_seconds = 0;
  double late_work = 0;

 private:
  simulation::Board& board_;
};

// Runs a soak as the product does, calling `before` ahead of each step with the time so far.
void Drive(simulation::SimulatedRig& rig, Workload& kernel, Soak& soak, double length,
           const std::function<void(double)>& before) {
  Launcher launcher(rig, /*gpu=*/true);
  Soaker soaker(launcher, {{.workload = &kernel}}, std::nullopt);
  SoakLog log;
  for (bool is_last = false; !is_last;) {
    const double left = length - log.latest().Seconds();
    is_last = left <= 2;
    before(log.latest().Seconds());
    const SoakReadings report = soaker.Run({std::min(left, 2.0), is_last});
    log.Add(report.points[0], report.device_times[0]);
    if (report.checked) log.SaveChecked(soak);
    rig.Sleep(0.003);
  }
}

struct Soaked {
  Soak soak;
  std::optional<double> true_fall;
  double true_share = 0;
};

Soaked SoakOn(const Scenario& scenario, double length = kLength) {
  simulation::SimulatedRig rig(scenario);
  Watched kernel(rig);
  Soak soak{.name = "case"};
  std::optional<double> start;
  Drive(rig, kernel, soak, length, [&](double seconds) {
    if (!start && seconds > 0) start = rig.Now() - seconds;
  });
  JudgeSoak(soak, std::nullopt, std::nullopt);
  return {soak,
          kernel.capped_at ? std::optional(*kernel.capped_at - start.value_or(0)) : std::nullopt,
          kernel.late_work / kernel.late_seconds};
}

bool ClaimsAFall(const Soak& soak) {
  return soak.held_seconds && *soak.held_seconds < soak.Seconds();
}

// A made-up series, whose speed is a share of the full one at each moment. It has no sensors.
Soak Judged(double length, const std::function<double(double)>& share) {
  Soak soak{.name = "case"};
  for (int beat = 0; beat < 4 * length; ++beat) {
    const double seconds = 0.25 * beat + 0.125;
    soak.Add({seconds, 0.25, 1 / share(seconds)});
  }
  JudgeSoak(soak, std::nullopt, std::nullopt);
  return soak;
}

// The host waits 1 ms longer than the device works, so a time tells which clock it is by.
class Evented : public simulation::Kernel {
 public:
  explicit Evented(simulation::SimulatedRig& rig)
      : Kernel(rig, [](const Configuration&) { return 0.0038; }) {}

  Reading Launch(const Configuration& config) override {
    const double device = Kernel::Launch(config).device.value_or(0);
    if (voided == 0) return {device + 1e6, device * event_scale};
    --voided;
    return {device + 1e6};
  }

  double event_scale = 1;
  int voided = 0;  // So many launches from now on have no event times.
};

void ExpectAllBy(const Soak& soak, const std::string& timer) {
  EXPECT_EQ(soak.timer, EnumNamed<TimerKind>(timer));
  EXPECT_GT(soak.Seconds(), 29);
  for (const SoakPoint& point : soak.series)
    EXPECT_NEAR(point.time, timer == "host" ? 5e6 : 4e6, 1e5) << point.seconds;
}

}  // namespace

TEST(Soaking, FindsTheFallAndWhatItSettlesAt) {
  double worst_time = 0;
  double worst_share = 0;
  for (uint32_t seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
    const auto [soak, fall, share] = SoakOn({.governor = seed % 2 == 0,
                                             .heat = true,
                                             .stalls = seed % 3 == 0,
                                             .sensors = seed % 4 < 2,
                                             .seed = seed});
    const double time_error = std::abs(soak.held_seconds.value_or(0) / fall.value_or(-1) - 1);
    const double share_error = std::abs(soak.sustained_share.value_or(0) - share);
    EXPECT_LE(time_error, 0.1) << seed << soak.text;
    EXPECT_LE(share_error, 0.03) << seed << soak.text;
    worst_time = std::max(worst_time, time_error);
    worst_share = std::max(worst_share, share_error);
  }
  std::printf("Worst errors: %.1f%% of the time, %.1f points of the share\n", 100 * worst_time,
              100 * worst_share);
}

TEST(Soaking, ASteadyBoardHoldsItsSpeed) {
  for (uint32_t seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
    const Soak soak = SoakOn({.governor = seed % 2 == 0,
                              .stalls = seed % 3 == 0,
                              .sensors = seed % 4 < 2,
                              .seed = seed},
                             60)
                          .soak;
    EXPECT_EQ(soak.held_seconds, soak.Seconds()) << seed << soak.text;
    EXPECT_NEAR(soak.sustained_share.value_or(0), 1, 0.01) << seed;
  }
}

TEST(Soaking, ASpeedThatComesAndGoesIsNoFall) {
  for (uint32_t seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
    const Soak soak = SoakOn({.drift = seed % 2 == 0,
                              .wander = seed % 2 == 1,
                              .sensors = seed % 4 < 2,
                              .seed = seed},
                             120)
                          .soak;
    EXPECT_EQ(soak.held_seconds, std::nullopt) << seed << soak.text;
  }
}

// However early it ends, it says what a long soak would bear out, or that it cannot tell.
TEST(Soaking, AShortSoakOfAHeatingBoardSaysNothingFalse) {
  int falls = 0;
  int shares = 0;
  int soaks = 0;
  double worst_share = 0;
  for (uint32_t seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
    const Scenario scenario{.governor = seed % 2 == 0,
                            .heat = true,
                            .stalls = seed % 3 == 0,
                            .sensors = seed % 4 < 2,
                            .seed = seed};
    const Soaked truth = SoakOn(scenario);
    const double fall = truth.true_fall.value_or(0);
    for (const double length : {4, 8, 11, 15, 20, 30, 45, 60}) {
      const Soak soak = SoakOn(scenario, length).soak;
      ++soaks;
      if (!soak.held_seconds) {
        EXPECT_TRUE(Contains(soak.text, "too short to tell")) << seed << soak.text;
        EXPECT_EQ(soak.sustained_share, std::nullopt);
        continue;
      }
      EXPECT_GE(length, 10);
      if (!ClaimsAFall(soak)) {
        EXPECT_LE(soak.Seconds(), fall + 1.5) << seed << soak.text;
        continue;
      }
      ++falls;
      EXPECT_NEAR(*soak.held_seconds, fall, 0.1 * fall) << seed << soak.text;
      if (!soak.sustained_share) continue;
      ++shares;
      worst_share = std::max(worst_share, std::abs(*soak.sustained_share - truth.true_share));
    }
  }
  EXPECT_LE(worst_share, 0.04);
  EXPECT_GT(falls, soaks / 5);
  EXPECT_GT(shares, soaks / 10);
  std::printf("%d soaks, %d falls, %d shares, the worst %.1f points out\n", soaks, falls, shares,
              100 * worst_share);
}

TEST(Soaking, NoShortSoakTakesAPassingDipForAFall) {
  for (uint32_t seed = kFirstSeed; seed < kFirstSeed + kSeeds; ++seed) {
    for (const double length : {4, 8, 11, 15, 20, 30, 36, 45, 60}) {
      for (const bool drift : {true, false}) {
        const Soak soak =
            SoakOn({.drift = drift, .wander = !drift, .sensors = seed % 2 == 0, .seed = seed},
                   length)
                .soak;
        EXPECT_FALSE(ClaimsAFall(soak)) << seed << " " << length << soak.text;
      }
    }
  }
}

TEST(Soaking, AStepNeedsEnoughTimeBeforeAndAfterIt) {
  const auto step = [](double at, double length) {
    return Judged(length, [=](double seconds) { return seconds < at ? 1 : 0.7; });
  };
  for (const auto& [at, length] :
       {std::pair(2.6, 4.0), {6, 30}, {100, 140}, {225, 240}, {3, 100}, {20, 4}}) {
    const Soak soak = step(at, length);
    EXPECT_EQ(soak.held_seconds, std::nullopt) << soak.text;
    EXPECT_EQ(soak.sustained_share, std::nullopt) << soak.text;
    EXPECT_TRUE(Contains(soak.text, " to tell")) << soak.text;
  }
  EXPECT_EQ(step(6, 40).text, "case holds full speed for 6.0 s, then settles at 70%.");
}

TEST(Soaking, ASpeedThatIsStillFallingHasNoSustainedShare) {
  const Soak soak = Judged(100, [](double at) { return at < 10 ? 1 : 0.9 - 0.004 * at; });
  EXPECT_EQ(soak.held_seconds, 10);
  EXPECT_EQ(soak.sustained_share, std::nullopt);
  EXPECT_TRUE(Contains(soak.text, "It has not settled")) << soak.text;
}

TEST(Soaking, ASmallLossThatNoClockShowsIsNoFall) {
  const Soak soak = Judged(60, [](double at) { return at < 10 ? 1 : 0.93; });
  EXPECT_EQ(soak.held_seconds, std::nullopt) << soak.text;
}

TEST(Soaking, AMomentAtFullSpeedIsNoRecovery) {
  const auto ending_at_full = [](double fall) {
    return Judged(60, [=](double at) { return at < fall || at > 59 ? 1 : 0.7; });
  };
  EXPECT_EQ(ending_at_full(10).held_seconds, 10);
  EXPECT_TRUE(Contains(ending_at_full(3).text, "too unsteady to tell")) << ending_at_full(3).text;
}

TEST(Soaking, TheFallIsDatedByTheClockAndNotByAnEarlierDip) {
  Soak soak{.name = "case"};
  for (int beat = 0; beat < 480; ++beat) {
    const double at = 0.25 * beat + 0.125;
    soak.Add({at, 0.25, at > 30 || (at > 8 && at < 10) ? 1.25 : 1, at > 30 ? 480 : 600});
  }
  JudgeSoak(soak, std::nullopt, std::nullopt);
  EXPECT_EQ(soak.text, "case holds full speed for 30 s, then settles at 80%, at 480 MHz.");
}

TEST(Soaking, WhenEventsFailTheWholeSeriesGoesToTheHostsClock) {
  const auto soak_with = [](const std::function<void(simulation::SimulatedRig&, Evented&)>& fault) {
    simulation::SimulatedRig rig({.seed = 1});
    Evented kernel(rig);
    Soak soak;
    bool begun = false;
    Drive(rig, kernel, soak, 30, [&](double seconds) {
      if (seconds > 25 && !std::exchange(begun, true)) fault(rig, kernel);
    });
    return soak;
  };
  // More than a beat's launches, as when a busy host wakes late.
  ExpectAllBy(soak_with([](auto&, Evented& kernel) { kernel.voided = 80; }), "device");
  ExpectAllBy(soak_with([](auto&, Evented& kernel) { kernel.voided = 400; }), "host");
  ExpectAllBy(soak_with([](auto&, Evented& kernel) { kernel.event_scale = 0.025; }), "host");
  ExpectAllBy(soak_with([](simulation::SimulatedRig& rig, Evented& kernel) {
                kernel.event_scale = 0.4;
                rig.events_hold = false;
              }),
              "host");
}

TEST(Soaking, ADriverThatSkipsWorkGetsNoPointVouchedFor) {
  // From the start, from mid-soak on, and for a spell between two checks.
  for (const auto& [from, to] : {std::pair(0, 99), {27, 99}, {27, 31}}) {
    simulation::SimulatedRig rig({.seed = 1});
    simulation::Kernel kernel(rig, [](const Configuration&) { return 0.02; });
    Soak soak;
    const auto skip = [&, from = from, to = to](double seconds) {
      kernel.unchecked_share = seconds >= from && seconds < to ? 0.025 : 1;
    };
    EXPECT_THROW(Drive(rig, kernel, soak, 60, skip), std::runtime_error) << from << " " << to;
    EXPECT_EQ(soak.series.empty(), from == 0);
    for (const SoakPoint& point : soak.series) EXPECT_GT(point.time, 19e6) << point.seconds;
  }
}

TEST(Soaking, ALaterPointNeverChangesACheckedOne) {
  SoakLog log;
  Soak soak;
  for (int beat = 0; beat < 4000; ++beat) {
    log.Add({{0.25 * beat + 0.125, 0.25, beat <= 3990 ? 9.0 : 1.0}}, {});
    if (beat == 3990) log.SaveChecked(soak);
  }
  EXPECT_NEAR(soak.Seconds(), 997.75, 1e-6);
  EXPECT_FALSE(soak.EndsUnchecked());
  EXPECT_NEAR(soak.series.back().time, 9, 1e-6);
  EXPECT_LT(log.latest().series[soak.series.size() - 1].time, 9);
}

TEST(Soaking, TheLongestSeriesStaysSmallAndKeepsItsMean) {
  Soak soak;
  for (int beat = 0; beat < 4 * kLongestSoakSeconds; ++beat)
    soak.Add({0.25 * beat + 0.125, 0.25, beat % 2 == 0 ? 1.0 : 3.0, 600});
  EXPECT_LT(soak.series.size(), kMaxSoakPoints - 100);
  EXPECT_NEAR(soak.Seconds(), kLongestSoakSeconds, 0.01);
  EXPECT_NEAR(soak.series[soak.series.size() - 2].time, 1.5, 0.001);
}

// The board draws 2 W at rest and 10 W at work. Its counter jumps four times a second, and its
// reading is the mean of the last second.
TEST(Energy, IsRightThoughTheSensorJumpsOrLags) {
  for (const bool counts : {true, false}) {
    simulation::SimulatedRig rig({.seed = 1});
    std::optional<double> busy_from;
    simulation::Kernel kernel(rig, [&](const Configuration&) {
      if (!busy_from) busy_from = rig.Now();
      return 0.01;
    });
    const auto joules_at = [&](double time) {
      return 100 + 2 * time + 8 * std::max(0.0, time - busy_from.value_or(time));
    };
    const PowerMeter meter{"a rail", counts, [&] {
                             const double now = rig.Now();
                             return counts ? joules_at(std::floor(4 * now) / 4)
                                           : joules_at(now) - joules_at(now - 1);
                           }};
    const Energy energy = MeasureEnergy(rig, meter, kernel, {});
    EXPECT_NEAR(energy.idle_watts, 2, 0.04);
    EXPECT_NEAR(energy.watts, 10, 0.1);
    EXPECT_NEAR(energy.joules, 0.1024, 0.002);
    EXPECT_EQ(kernel.checks, 1);
    EXPECT_THROW(MeasureEnergy(rig, {"stuck", true, [] { return 5.0; }}, kernel, {}),
                 EnergyUnknown);
  }
}

}  // namespace malibench

// The product's soak and its measure of energy, on boards whose truth is known.
#include "report/analysis/endurance.h"

#include <cmath>

#include "bench/measure/energy.h"
#include "bench/measure/soaker.h"
#include "tests/simulation/rig.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using simulation::Scenario;

// The rules were chosen on seeds under 100.
constexpr uint32_t kFirstSeed = 1000;
constexpr uint32_t kSeeds = 100;
constexpr double kLength = 240;

// It notes the board's true clock at each launch, which the product may have no sensor for.
class Watched : public simulation::Kernel {
 public:
  explicit Watched(simulation::World& world)
      : Kernel(world, [](const Configuration&) { return 0.004; }), board_(world.board) {}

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

struct Soaked {
  Soak soak;
  std::optional<double> true_fall;
  double true_share = 0;
};

Soaked SoakOn(const Scenario& scenario, double length = kLength) {
  simulation::World world(scenario);
  Watched kernel(world);
  Soaker soaker(world, {{&kernel}}, std::nullopt);
  Soak soak{.name = "case"};
  std::optional<double> start;
  while (soak.Seconds() < length) {
    const StretchReport report = soaker.Run(2, false);
    for (const SoakPoint& point : report.points[0]) soak.Add(point);
    if (!start) start = world.Now() - soak.Seconds();
    world.Sleep(0.003);
  }
  JudgeSoak(soak, std::nullopt, std::nullopt);
  return {soak,
          kernel.capped_at ? std::optional(*kernel.capped_at - start.value_or(0)) : std::nullopt,
          kernel.late_work / kernel.late_seconds};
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
    simulation::World world({.seed = 1});
    std::optional<double> busy_from;
    simulation::Kernel kernel(world, [&](const Configuration&) {
      if (!busy_from) busy_from = world.Now();
      return 0.01;
    });
    const auto joules_at = [&](double time) {
      return 100 + 2 * time + 8 * std::max(0.0, time - busy_from.value_or(time));
    };
    const PowerMeter meter{"a rail", counts, [&] {
                             const double now = world.Now();
                             return counts ? joules_at(std::floor(4 * now) / 4)
                                           : joules_at(now) - joules_at(now - 1);
                           }};
    const Energy energy = MeasureEnergy(world, meter, kernel, {}).value_or(Energy());
    EXPECT_NEAR(energy.idle_watts, 2, 0.04);
    EXPECT_NEAR(energy.watts, 10, 0.1);
    EXPECT_NEAR(energy.joules, 0.1024, 0.002);
    EXPECT_EQ(kernel.checks, 1);
    EXPECT_FALSE(MeasureEnergy(world, {"stuck", true, [] { return 5.0; }}, kernel, {}));
  }
}

}  // namespace malibench

#include "tests/simulation/board.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gtest/gtest.h"

namespace simulation {
namespace {

constexpr double kWork = 4e-3;

// How many times its true cost each launch took, under full load.
std::vector<double> Slowdowns(Board& board, double seconds) {
  std::vector<double> slowdowns;
  for (const double end = board.Now() + seconds; board.Now() < end;) {
    slowdowns.push_back((board.Launch(kWork).device - Board::kLaunchFloor) / kWork);
  }
  return slowdowns;
}

}  // namespace

TEST(SimulatedBoard, ALaunchCostsItsWorkAndTheFloor) {
  Board board({});
  board.Idle(1);
  const Times times = board.Launch(0);
  EXPECT_NEAR(times.device, Board::kLaunchFloor, 4e-6);
  EXPECT_GT(times.host, times.device);
  EXPECT_DOUBLE_EQ(board.Now(), 1 + times.host);
  const std::vector<double> slowdowns = Slowdowns(board, 10);
  double squares = 0;
  for (const double slowdown : slowdowns) squares += std::pow(slowdown - 1, 2);
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(slowdowns.size())), 0.005, 0.001);
}

TEST(SimulatedBoard, TheSeedDecidesEverythingAndSensorsNothing) {
  const auto run = [](bool sensors, uint32_t seed) {
    Board board({true, true, true, true, true, sensors, seed});
    EXPECT_EQ(board.Read().mhz.has_value(), sensors);
    EXPECT_EQ(board.Read().cooling_state.has_value(), sensors);
    return Slowdowns(board, 40);
  };
  EXPECT_EQ(run(true, 1), run(false, 1));
  EXPECT_NE(run(true, 1), run(true, 2));
}

TEST(SimulatedBoard, TheGovernorRaisesTheClockUnderLoadAndDropsItInAPause) {
  Board board({.governor = true, .sensors = true});
  const std::vector<double> slowdowns = Slowdowns(board, 0.2);
  EXPECT_NEAR(slowdowns.front(), 600.0 / 177, 0.06);
  EXPECT_NEAR(slowdowns.back(), 1, 0.02);
  board.Idle(0.1);
  EXPECT_EQ(board.Read().mhz, 177);
  EXPECT_EQ(board.Read().cap_mhz, 600);
}

TEST(SimulatedBoard, TheGovernorFitsTheClockToAPartialLoad) {
  Board board({.governor = true, .sensors = true});
  board.Launch(0.05 * 177 / 600 + 0.024);  // All of the first poll, and nearly half of the second.
  EXPECT_EQ(board.Read().mhz, 600);
  board.Idle(0.04);
  EXPECT_EQ(board.Read().mhz, 350);  // The load would be 88% at about 330 MHz.
}

TEST(SimulatedBoard, OneLaunchSpansAChangeOfClock) {
  Board board({.governor = true});
  EXPECT_NEAR(board.Launch(0.1).device, 0.05 + (0.1 - 0.05 * 177 / 600), 0.002);
}

TEST(SimulatedBoard, HeatSlowsItOnlyFromTheCoolingTripAndARestCuresIt) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    Board board({.heat = true, .sensors = true, .seed = seed});
    while (board.Read().celsius < 84) ASSERT_LT(board.Launch(kWork).device, 1.1 * kWork);
    EXPECT_GT(board.Read().celsius, board.Read().trip_celsius);
    while (board.Read().cooling_state == 0U && board.Now() < 60) board.Launch(kWork);
    EXPECT_GE(board.Read().celsius, Board::kCoolingTripCelsius);
    EXPECT_NEAR(board.Now(), 17.5, 12.5);
    EXPECT_EQ(board.Read().cap_mhz, 543);
    EXPECT_GT(std::ranges::max(Slowdowns(board, 1)), 1.2);
    EXPECT_LT(board.Read().celsius, 87);
    board.Idle(20);
    EXPECT_EQ(board.Read().cooling_state, 0U);
    EXPECT_EQ(board.Read().mhz, 600);
  }
}

TEST(SimulatedBoard, CoolingHoldsUntilWellBelowItsTrip) {
  Board board({.heat = true, .sensors = true});
  while (board.Read().cooling_state == 0U && board.Now() < 60) board.Launch(kWork);
  while (board.Read().celsius > 83) {
    ASSERT_GT(board.Read().cooling_state, 0U);
    board.Idle(0.01);
  }
}

TEST(SimulatedBoard, DriftIsSlowAndSmooth) {
  for (uint32_t seed = 0; seed < 10; ++seed) {
    Board board({.drift = true, .seed = seed});
    const std::vector<double> slowdowns = Slowdowns(board, 40);
    EXPECT_NEAR(std::ranges::min(slowdowns), 1, 0.02);
    EXPECT_NEAR(std::ranges::max(slowdowns), 1.2, 0.12);
    for (size_t i = 1; i < slowdowns.size(); ++i)
      ASSERT_NEAR(slowdowns[i], slowdowns[i - 1], 0.045);
  }
}

TEST(SimulatedBoard, WanderHoldsEachSpeedForAWhile) {
  Board board({.wander = true});
  std::vector<double> levels;
  for (int spell = 1; spell <= 100; ++spell) {
    const auto [least, most] = std::ranges::minmax(Slowdowns(board, 0.55));
    EXPECT_LT(most / least, 1.035);
    levels.push_back(least);
    board.Idle(0.6 * spell + 1e-3 - board.Now());
  }
  EXPECT_NEAR(std::ranges::min(levels), 1, 0.05);
  EXPECT_NEAR(std::ranges::max(levels), 1.7, 0.06);
}

TEST(SimulatedBoard, StallsAreRareAndLong) {
  Board board({.stalls = true});
  int stalls = 0;
  for (int launch = 0; launch < 100'000; ++launch) {
    const double extra = board.Launch(0).device - Board::kLaunchFloor;
    if (extra < 1e-5) continue;
    ++stalls;
    ASSERT_NEAR(extra, 27.5e-3, 22.6e-3);
  }
  EXPECT_NEAR(stalls, 1000, 150);
}

}  // namespace simulation

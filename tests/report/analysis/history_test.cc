#include "report/analysis/history.h"

#include <random>

#include "base/format.h"
#include "report/analysis/identity.h"
#include "tests/support/support.h"

namespace malibench {

namespace {

std::vector<std::string> ShiftsIn(const std::vector<double>& times) {
  std::vector<std::string> shifts;
  for (const Shift& shift : FindShifts(times, std::vector(times.size(), 0.005))) {
    shifts.push_back(Format("{} at {}", shift.kind, shift.at));
  }
  return shifts;
}

// Of one case, with a run for each day.
std::vector<std::string> ShiftsOver(const std::vector<Measurement>& days) {
  DeviceHistory history;
  int day = 10;
  for (const Measurement& measured : days) {
    Run run{.complete = true};
    run.context["date"] = Format("2026-01-{}", day++);
    run.outcomes.push_back({CaseId("copy", "best"), measured});
    history.Add(run);
  }
  std::vector<std::string> shifts;
  history.ForEachSeries([&](const Series& series) {
    for (const Shift& shift : series.shifts)
      shifts.push_back(Format("{} at {}", shift.kind, shift.at));
  });
  return shifts;
}

Measurement TenRounds(double time, double noise = 0.002, const char* timer = "device") {
  Measurement measured{.noise = noise, .timer = timer};
  for (int i = 0; i < 10; ++i) measured.round_times.push_back(time * (1 + 0.001 * i));
  return measured;
}

}  // namespace

TEST(History, MarksTheSlowdownThatTheGateFinds) {
  EXPECT_THAT(ShiftsOver({TenRounds(100, 0.03), TenRounds(100, 0.03), TenRounds(108, 0.03)}),
              ElementsAre("new at 2"));
  EXPECT_THAT(ShiftsOver({TenRounds(100, 0.55), TenRounds(200, 0.55), TenRounds(200, 0.55),
                          TenRounds(200, 0.55)}),
              ElementsAre("step at 1"));
}

TEST(History, TakesNoChangeOfTimerForAChangeOfSpeed) {
  EXPECT_THAT(ShiftsOver({TenRounds(100), TenRounds(100), TenRounds(300, 0.002, "host")}),
              IsEmpty());
}

TEST(History, TellsStepsFromSpikes) {
  EXPECT_THAT(ShiftsIn({100, 101, 99, 100, 102, 100, 99}), IsEmpty());
  EXPECT_THAT(ShiftsIn({100, 101, 140, 100, 99, 100, 120, 121, 120, 119, 120, 121, 90}),
              ElementsAre("spike at 2", "step at 6", "new at 12"));
}

TEST(History, FindsACreepButNoneInNoiseOrAcrossAStep) {
  std::mt19937 random(15);
  const auto creeps = [&](double growth, double step) {
    std::vector<double> times(40);
    for (size_t i = 0; i < times.size(); ++i) {
      const double noise = static_cast<double>(random() % 1001) / 25000;
      times[i] = (1 + growth * static_cast<double>(i) / 39) * (i < 20 ? 1 : step) * (1 + noise);
    }
    const std::vector noises(times.size(), 0.005);
    return FindCreeps(times, noises, FindShifts(times, noises));
  };
  for (int i = 0; i < 100; ++i) {
    EXPECT_THAT(creeps(0, 1), IsEmpty());
    EXPECT_THAT(creeps(0, 1.3), IsEmpty());
    EXPECT_THAT(creeps(0.16, 1), testing::SizeIs(1));
  }
}

TEST(History, GathersRunsByTheRuleThatCompareUses) {
  DeviceRoll roll;
  const auto place = [&](const char* type, const char* name, const char* label) {
    const malibench::Run run{.label = label, .device = {.name = name, .type = type}};
    return roll.PlaceFor(Identity(run));
  };
  EXPECT_EQ(place("gpu", "Mali", "left"), 0U);
  EXPECT_EQ(place("cpu", "Cortex", "left"), 1U);
  EXPECT_EQ(place("gpu", "Mali", ""), 0U);
  EXPECT_EQ(place("gpu", "Mali", "right"), 2U);
  EXPECT_EQ(place("gpu", "Renamed", "right"), 2U);
}

}  // namespace malibench

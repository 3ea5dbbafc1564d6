#include "report/regression/history.h"

#include <array>
#include <memory>

#include "base/format.h"
#include "base/json.h"
#include "report/devices/identity.h"
#include "tests/support/support.h"

namespace malibench {

namespace {

std::vector<std::string> Described(const std::vector<Shift>& shifts) {
  constexpr std::array kKinds = {"step", "new", "spike", "creep"};
  std::vector<std::string> texts;
  texts.reserve(shifts.size());
  for (const Shift& shift : shifts)
    texts.push_back(Format("{} at {}", kKinds.at(shift.kind), shift.at));
  return texts;
}

std::vector<std::string> ShiftsIn(const std::vector<double>& times) {
  return Described(FindShifts(times, std::vector(times.size(), 0.005)));
}

// Of one case, with a run for each day.
std::vector<std::string> ShiftsOver(const std::vector<Measurement>& days) {
  DeviceRuns runs;
  DeviceHistory history;
  int day = 10;
  for (const Measurement& measured : days) {
    const auto run = std::make_shared<Run>(Run{.complete = true});
    run->context["date"] = Format("2026-01-{}", day++);
    run->outcomes.push_back({CaseId("copy", "best"), measured});
    runs.Add(run);
    history.Add(run);
  }
  std::vector<std::string> shifts;
  history.ForEachSeries(runs, [&](const Series& series) {
    for (const Trend& trend : series.trends)
      std::ranges::copy(Described(trend.shifts), std::back_inserter(shifts));
  });
  return shifts;
}

Measurement TenRounds(double time, double noise = 0.002, TimerKind timer = TimerKind::kDevice) {
  Measurement measured{.times = {.noise = noise, .timer = timer}};
  for (int i = 0; i < 10; ++i) measured.times.medians.push_back(time * (1 + 0.001 * i));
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
  EXPECT_THAT(ShiftsOver({TenRounds(100), TenRounds(100), TenRounds(300, 0.002, TimerKind::kHost)}),
              IsEmpty());
}

TEST(History, TellsStepsFromSpikes) {
  EXPECT_THAT(ShiftsIn({100, 101, 99, 100, 102, 100, 99}), IsEmpty());
  EXPECT_THAT(ShiftsIn({100, 101, 140, 100, 99, 100, 120, 121, 120, 119, 120, 121, 90}),
              ElementsAre("spike at 2", "step at 6", "new at 12"));
}

TEST(History, ARevertThatLastsOneRunIsNoSpike) {
  EXPECT_THAT(ShiftsIn({100, 100, 150, 150, 150, 100, 150, 150, 150}),
              ElementsAre("step at 2", "step at 6"));
}

TEST(History, GathersRunsByTheRuleThatCompareUses) {
  DeviceIndex roll;
  const auto place = [&](const char* type, const char* name, const char* label) {
    const malibench::Run run{.label = label,
                             .device = {.name = name, .type = *EnumNamed<DeviceType>(type)}};
    return roll.PlaceFor(Identity(run));
  };
  EXPECT_EQ(place("gpu", "Mali", "left"), 0U);
  EXPECT_EQ(place("cpu", "Cortex", "left"), 1U);
  EXPECT_EQ(place("gpu", "Mali", ""), 0U);
  EXPECT_EQ(place("gpu", "Mali", "right"), 2U);
  EXPECT_EQ(place("gpu", "Renamed", "right"), 2U);
}

}  // namespace malibench

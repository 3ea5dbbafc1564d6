#include "report/analysis/history.h"

#include "base/format.h"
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

}  // namespace

TEST(History, TellsStepsFromSpikes) {
  EXPECT_THAT(ShiftsIn({100, 101, 99, 100, 102, 100, 99}), IsEmpty());
  EXPECT_THAT(ShiftsIn({100, 101, 140, 100, 99, 100, 120, 121, 120, 119, 120, 121, 90}),
              ElementsAre("spike at 2", "step at 6", "new at 12"));
}

TEST(History, GathersRunsByTheRuleThatCompareUses) {
  std::vector<DeviceHistory> histories;
  const auto place = [&](const char* type, const char* name, const char* label) {
    const malibench::Run run{.label = label, .device = {.name = name, .type = type}};
    const size_t found = PlaceFor(Identity(run), histories);
    histories[found].Add(run);
    return found;
  };
  EXPECT_EQ(place("gpu", "Mali", "left"), 0U);
  EXPECT_EQ(place("cpu", "Cortex", "left"), 1U);
  EXPECT_EQ(place("gpu", "Mali", ""), 0U);
  EXPECT_EQ(place("gpu", "Mali", "right"), 2U);
  EXPECT_EQ(place("gpu", "Renamed", "right"), 2U);
}

}  // namespace malibench

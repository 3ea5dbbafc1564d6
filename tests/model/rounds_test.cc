#include "base/json.h"
#include "model/outcome.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Measurement RoundOnDevice(double time) {
  return {.round_times = {time}, .host_time = time + 200, .timer = "device"};
}

Measurement RoundOnHost(double time) {
  return {.round_times = {time}, .host_time = time, .timer = "host"};
}

}  // namespace

TEST(Rounds, OneOnTheHostPutsThemAllOnTheHostsClock) {
  Measurement all = RoundOnDevice(10);
  all.AddRound(RoundOnDevice(12));
  EXPECT_THAT(all.round_times, ElementsAre(10, 12));
  // As when a run is resumed.
  all = *Json(Outcome{CaseId("copy", "best"), all}).get<Outcome>().measured();
  all.AddRound(RoundOnHost(215));
  all.AddRound(RoundOnDevice(11));
  EXPECT_EQ(all.timer, "host");
  EXPECT_THAT(all.round_times, ElementsAre(210, 212, 215, 211));
}

TEST(Rounds, ThoseOfRelease01HaveOneHostTimeBetweenThem) {
  Measurement all{.round_times = {10, 11, 12}, .host_time = 211, .timer = "device"};
  all.AddRound(RoundOnDevice(11));
  EXPECT_THAT(all.round_times, ElementsAre(10, 11, 12, 11));
  all.AddRound(RoundOnHost(215));
  EXPECT_THAT(all.round_times, ElementsAre(211, 215));
}

}  // namespace malibench

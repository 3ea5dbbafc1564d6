#include "base/json.h"
#include "model/results/outcome.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Measurement RoundOnDevice(double time) {
  return {.times = {.medians = {time}, .host_time = time + 200, .timer = TimerKind::kDevice}};
}

Measurement RoundOnHost(double time) {
  return {.times = {.medians = {time}, .host_time = time, .timer = TimerKind::kHost}};
}

}  // namespace

TEST(Rounds, OneOnTheHostPutsThemAllOnTheHostsClock) {
  Measurement all = RoundOnDevice(10);
  all.AddRound(RoundOnDevice(12));
  EXPECT_THAT(all.times.medians, ElementsAre(10, 12));
  // As when a run is resumed.
  all = *Json(Outcome{CaseId("copy", "best"), all}).get<Outcome>().measured();
  all.AddRound(RoundOnHost(215));
  all.AddRound(RoundOnDevice(11));
  EXPECT_EQ(all.times.timer, TimerKind::kHost);
  EXPECT_THAT(all.times.medians, ElementsAre(210, 212, 215, 211));
}

TEST(Rounds, ThoseOfRelease01HaveOneHostTimeBetweenThem) {
  Measurement all{
      .times = {.medians = {10, 11, 12}, .host_time = 211, .timer = TimerKind::kDevice}};
  all.AddRound(RoundOnDevice(11));
  EXPECT_THAT(all.times.medians, ElementsAre(10, 11, 12, 11));
  all.AddRound(RoundOnHost(215));
  EXPECT_THAT(all.times.medians, ElementsAre(211, 215));
}

TEST(Rounds, EachMetricIsCombinedByItsOwnRule) {
  Measurement all = RoundOnDevice(10);
  all.metrics.Set(kMemoryMhz, 800);
  for (const std::optional<double> value : {std::optional(50.0), {70.0}, {}, {60.0}}) {
    Measurement round = RoundOnDevice(10);
    for (const Metric& metric : {kGpuMhz, kCelsius, kMemoryMhz}) round.metrics.Set(metric, value);
    all.AddRound(round);
  }
  const Json row = Outcome{CaseId("copy", "best"), all};
  EXPECT_EQ(row["gpu_mhz"], 50);
  EXPECT_EQ(row["celsius"], 70);
  EXPECT_EQ(row["memory_mhz"], 800);
  EXPECT_FALSE(row.contains("gpu_watts"));
}

}  // namespace malibench

// Made-up histories whose truth is known, with noise of 1%.
#include "report/regression/shifts.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <random>

#include "tests/support/support.h"

namespace malibench {
namespace {

// The rules were chosen on seeds under 200,000.
constexpr uint32_t kFirstHistory = 200'000;
constexpr uint32_t kHistories = 200;

// The standard distributions differ between libraries, and a seed must mean one history.
class Draws {
 public:
  explicit Draws(uint32_t seed) : random_(seed) {}

  double Between(double low, double high) {
    return low + (high - low) * (static_cast<double>(random_()) + 0.5) / 0x1p32;
  }
  size_t From(size_t low, size_t high) { return low + random_() % (high - low + 1); }
  double Noise(double deviation) {
    const double radius = std::sqrt(-2 * std::log(Between(0, 1)));
    return std::exp(deviation * radius * std::cos(Between(0, 2 * std::numbers::pi)));
  }

 private:
  std::mt19937 random_;
};

struct MadeUpHistory {
  std::vector<double> truth;  // The speed of each commit.
  std::vector<double> times;  // With spikes and noise.
};

// Up to eight steps, 1 to 5 nights apart, of which a third are reverts. One night in 20 has a
// spike.
MadeUpHistory HistoryOf(uint32_t seed) {
  Draws draws(seed);
  MadeUpHistory history{std::vector<double>(draws.From(3, 20), 100)};
  std::vector<double> levels = {100};
  for (size_t steps = draws.From(1, 8); steps > 0; --steps) {
    if (levels.size() > 1 && draws.From(0, 2) == 0) {
      levels.pop_back();
    } else {
      levels.push_back(levels.back() * (draws.From(0, 2) == 0 ? draws.Between(1.08, 1.25)
                                                              : draws.Between(1.25, 2.5)));
    }
    history.truth.insert(history.truth.end(), draws.From(1, 5), levels.back());
  }
  history.truth.insert(history.truth.end(), draws.From(0, 10), levels.back());
  for (const double time : history.truth) {
    const double spike = draws.From(0, 19) == 0 ? draws.Between(1.2, 3) : 1;
    history.times.push_back(time * spike * draws.Noise(0.01));
  }
  return history;
}

std::vector<Shift> ShiftsOf(const std::vector<double>& times) {
  return FindShifts(times, std::vector(times.size(), 0.005));
}

std::vector<double> Creeping(uint32_t seed, double growth, double step, double noise) {
  Draws draws(seed);
  std::vector<double> times(40);
  for (size_t i = 0; i < times.size(); ++i)
    times[i] =
        (1 + growth * static_cast<double>(i) / 39) * (i < 20 ? 1 : step) * draws.Noise(noise);
  return times;
}

// A spike on the night before a step cannot be told from a step on that night. Both commits are
// then named, unless the spike is so like the step that nothing sets it apart.
TEST(Shifts, EachLargeStepNamesItsCommitAndNoSlowOneIsGood) {
  int steps = 0;
  int one_of_two = 0;
  int a_night_early = 0;
  for (uint32_t seed = kFirstHistory; seed < kFirstHistory + kHistories; ++seed) {
    SCOPED_TRACE(seed);
    const MadeUpHistory history = HistoryOf(seed);
    const std::vector<double>& truth = history.truth;
    const std::vector<double>& times = history.times;
    const std::vector<Shift> shifts = ShiftsOf(times);
    for (size_t at = 1; at < truth.size(); ++at) {
      if (truth[at] < 1.25 * truth[at - 1]) continue;
      ++steps;
      if (std::ranges::any_of(shifts,
                              [&](const Shift& one) { return one.at == at && one.ratio > 1; }))
        continue;
      EXPECT_GT(times[at - 1], 1.15 * truth[at - 1]) << at << testing::PrintToString(times);
      const bool named = std::ranges::count(shifts, at, &Shift::or_else) > 0;
      ++(named ? one_of_two : a_night_early);
    }
    for (const Shift& shift : shifts) {
      const auto good = shift.from_good ? shift.from : shift.last_good;
      EXPECT_EQ(truth[good.value_or(0)], 100) << testing::PrintToString(times);
    }
  }
  std::printf(
      "%d steps of 25%% or more. After a spike, %d name two commits and %d only the spike's.\n",
      steps, one_of_two, a_night_early);
}

TEST(Shifts, TheRunBeforeAFirstStepIsGoodAndNothingElseIsBlamed) {
  for (uint32_t seed = kFirstHistory; seed < kFirstHistory + kHistories; ++seed) {
    const std::vector<Shift> shifts = ShiftsOf(Creeping(seed, 0, 1.3, 0.01));
    ASSERT_THAT(shifts, testing::SizeIs(1)) << seed;
    EXPECT_EQ(shifts[0].at, 20U) << seed;
    EXPECT_TRUE(shifts[0].from_good) << seed;
  }
}

TEST(Shifts, FindsACreepButNothingInNoise) {
  const auto kinds = [](const std::vector<double>& times) {
    std::vector<Shift::Kind> found;
    for (const Shift& shift : ShiftsOf(times)) found.push_back(shift.kind);
    return found;
  };
  for (uint32_t seed = kFirstHistory; seed < kFirstHistory + kHistories; ++seed) {
    EXPECT_THAT(kinds(Creeping(seed, 0, 1, 0.01)), IsEmpty()) << seed;
    EXPECT_THAT(kinds(Creeping(seed, 0.16, 1, 0.01)), ElementsAre(Shift::kCreep)) << seed;
  }
}

TEST(Shifts, StepsOnEveryNightAreNotTakenForNoise) {
  std::vector<size_t> places;
  for (const Shift& shift : ShiftsOf({100, 101, 130, 170, 220, 290, 291}))
    places.push_back(shift.at);
  EXPECT_THAT(places, ElementsAre(2, 3, 4, 5));
}

TEST(Shifts, AGainThatCreepsAwayAgainIsASlowdown) {
  std::vector<double> times;
  for (int night = -30; night <= 30; ++night) times.push_back(100 + 50 * std::abs(night) / 30.0);
  const std::vector<Shift> shifts = ShiftsOf(times);
  ASSERT_THAT(shifts, testing::SizeIs(2));
  EXPECT_TRUE(shifts[0].undone);
  EXPECT_FALSE(shifts[1].undone);
  EXPECT_NEAR(shifts[1].ratio, 1.45, 0.05);
}

TEST(Shifts, AStepAfterOneFastRunAlsoNamesTheStepBefore) {
  const Shift last = ShiftsOf({100, 100, 100, 200, 200, 200, 100, 200, 200, 200}).back();
  EXPECT_EQ(last.at, 7U);
  EXPECT_EQ(last.or_else, 3U);
  EXPECT_FALSE(last.from_good);
}

}  // namespace
}  // namespace malibench

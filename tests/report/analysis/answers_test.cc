#include "report/analysis/answers.h"

#include "base/format.h"
#include "kernels/catalogue.h"
#include "model/release_0_1.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

malibench::Run RunWith(const std::map<std::string, double>& times, double noise = 0.002) {
  malibench::Run run;
  std::vector<CaseId> cases;
  for (const auto& [name, time] : times) {
    cases.push_back(ParseCaseName(name));
    run.outcomes.push_back({cases.back(), Measurement{.round_times = {time}, .noise = noise}});
  }
  for (const Family& family : BuiltInFamilies()) run.inquiry.Absorb({family.questions});
  run.inquiry.Narrow(cases);
  return run;
}

malibench::Run Branches(uint32_t width, double noise = 0.002) {
  std::map<std::string, double> times = {{"branch/uniform", 100}};
  for (uint32_t length = 1; length <= 64; length *= 2) {
    times[Format("branch/two-way/run:{}", length)] = length < width ? 195 : 101;
  }
  return RunWith(times, noise);
}

}  // namespace

TEST(Findings, StateASlowdownInPlainWords) {
  EXPECT_THAT(Findings(RunWith({{"stream/output", 10}, {"scatter/pattern:random", 280}})),
              ElementsAre("Random scatter is 28× slower than stream output."));
}

TEST(Findings, OutliveARevisionOfTheirCases) {
  EXPECT_THAT(
      Findings(RunWith({{"stream/output/rev:2", 10}, {"scatter/pattern:random/rev:3", 280}})),
      ElementsAre("Random scatter is 28× slower than stream output."));
}

TEST(Findings, AreHeldBackByNoiseOrThrottling) {
  EXPECT_THAT(Findings(RunWith({{"stream/output", 10}, {"scatter/pattern:random", 13}}, 0.2)),
              IsEmpty());
  EXPECT_THAT(Findings(Branches(32, 0.5)), IsEmpty());
  auto hot = RunWith({{"stream/output", 10}, {"scatter/pattern:random", 280}});
  std::get<Measurement>(hot.outcomes[0].result).throttled = true;
  EXPECT_THAT(Findings(hot), IsEmpty());
  EXPECT_EQ(Answers(hot).at(0).verdict, Answer::kOpen);
  auto hot_launch = RunWith({{"launch/round-trip", 10}});
  std::get<Measurement>(hot_launch.outcomes[0].result).throttled = true;
  EXPECT_THAT(Findings(hot_launch), IsEmpty());
}

TEST(Findings, ChooseBetweenGatherAndScatterOrCallThemAlike) {
  const auto choice = [](double gather) {
    return Findings(RunWith({{"gather/pattern:random", gather}, {"scatter/pattern:random", 10}}));
  };
  EXPECT_THAT(choice(5), ElementsAre(HasSubstr("Given the choice, gather")));
  EXPECT_THAT(choice(20), ElementsAre(HasSubstr("Given the choice, scatter")));
  EXPECT_THAT(choice(10), ElementsAre("A random gather is about as fast as a random scatter."));
}

TEST(Findings, ReadTheLockStepWidthFromTheCurve) {
  for (const uint32_t width : {4U, 16U, 32U, 64U}) {
    EXPECT_THAT(Findings(Branches(width)),
                ElementsAre(HasSubstr(Format("lock-step groups of {};", width))));
  }
  EXPECT_THAT(Findings(Branches(1)), ElementsAre(HasSubstr("Divergence is free")));
  EXPECT_THAT(Findings(Branches(128)), IsEmpty());
}

}  // namespace malibench

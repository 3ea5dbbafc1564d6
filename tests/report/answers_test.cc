#include "report/answers/answers.h"

#include <cmath>

#include "base/format.h"
#include "kernels/catalogue.h"
#include "model/case/case_id.h"
#include "report/answers/caveats.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

// Every pair was timed side by side in twelve turns, whose ratios lie `noise` to either side.
malibench::Run RunWith(const std::map<std::string, double>& times, double noise = 0.002) {
  malibench::Run run{.complete = true};
  std::vector<CaseId> cases;
  for (const auto& [name, time] : times) {
    Measurement measured{.times = {.medians = {time}, .noise = noise}};
    for (const auto& [other, other_time] : times) {
      Sample turns;
      for (int turn = 0; turn < 12; ++turn)
        turns.push_back(std::log(time / other_time) + (turn % 3 - 1) * noise);
      if (other < name) measured.contrasts.push_back({other, {Summarised(turns)}});
    }
    cases.push_back(ParseCaseName(name));
    run.outcomes.push_back({cases.back(), measured});
  }
  for (const Family& family : BuiltInFamilies()) run.report_spec.Absorb({family.questions});
  run.report_spec.Narrow(cases);
  return run;
}

Measurement& Row(malibench::Run& run, const std::string& name) {
  return std::get<Measurement>(std::ranges::find(run.outcomes, name, &Outcome::name)->result);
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

TEST(Findings, NameTheBestScatterForANewIndexAndItsScratchMemory) {
  const auto with_binning = [](double time) {
    auto run = RunWith({{"scatter/remedy:none", 100},
                        {"scatter/remedy:inverse", 10},
                        {"scatter/remedy:binned-2", time}});
    Row(run, "scatter/remedy:binned-2").work.scratch_bytes = 4 * kGiB;
    return Findings(run);
  };
  EXPECT_THAT(
      with_binning(25),
      ElementsAre(HasSubstr("Gathering through the inverse"),
                  testing::ContainsRegex(
                      "^Binning a permutation twice, in 4 GiB of scratch memory,.*4.0× faster")));
  EXPECT_THAT(with_binning(200),
              testing::Contains(HasSubstr("is still 2.0× slower than a plain scatter.")));
}

TEST(Findings, OutliveARevisionOfTheirCases) {
  EXPECT_THAT(
      Findings(RunWith({{"stream/output/rev:2", 10}, {"scatter/pattern:random/rev:3", 280}})),
      ElementsAre("Random scatter is 28× slower than stream output."));
}

TEST(Answers, ThatNoiseLeavesOpenAreNamedWithTheirCure) {
  const auto scatter = [](double time, double noise) {
    return RunWith({{"stream/output", 10}, {"scatter/pattern:random", time}}, noise);
  };
  EXPECT_THAT(Findings(scatter(13, 0.2)), IsEmpty());
  EXPECT_EQ(Answers(scatter(13, 0.2)).at(0).verdict, Verdict::kOpen);
  EXPECT_THAT(Answers(scatter(13, 0.1)).at(0).text,
              testing::ContainsRegex("What does a random scatter.*between.*--rounds [2-9]"));
  EXPECT_THAT(OpenQuestions(scatter(10, 0.2)), testing::Contains(HasSubstr("steadier machine")));
  EXPECT_THAT(
      Findings(scatter(280, 0.1)),
      ElementsAre(testing::ContainsRegex("than [a-z ]+ \\(likely [0-9.]+× to [0-9.]+×\\)\\.$")));
  EXPECT_THAT(Findings(Branches(32, 0.5)), IsEmpty());
}

TEST(Answers, GiveNoIntervalWhoseEndsReadAlike) {
  const auto interval = [](double ratio, double margin) {
    return IntervalText({.verdict = Verdict::kFaster, .cost = {1 / ratio, margin}});
  };
  EXPECT_EQ(interval(2, 1.25), " (likely 1.60× to 2.5×)");
  EXPECT_EQ(interval(17, 1.02), "");
}

TEST(Answers, NeedTheirCasesTimedSideBySide) {
  auto run = RunWith({{"stream/output", 10}, {"scatter/pattern:random", 280}});
  Row(run, "scatter/pattern:random").times.medians = {5};
  EXPECT_NEAR(Answers(run).at(0).cost.ratio, 28, 0.01);
  Row(run, "stream/output").contrasts.clear();
  EXPECT_EQ(Answers(run).at(0).verdict, Verdict::kOpen);
  EXPECT_THAT(Answers(run).at(0).text, HasSubstr("not timed side by side"));
}

TEST(Answers, AreHeldToAStricterIntervalTheMoreThereAre) {
  const std::vector<PairedTurns> rounds = {{.ratio = 1.1, .error = 0.02, .degrees = 20}};
  EXPECT_EQ(EstimateOf(rounds, 1).Judge(), Verdict::kSlower);
  EXPECT_EQ(EstimateOf(rounds, 100).Judge(), Verdict::kOpen);
  // From published tables.
  EXPECT_NEAR(StudentLimit(1, 0.05), 12.706, 0.001);
  EXPECT_NEAR(StudentLimit(10, 0.001), 4.587, 0.001);
  EXPECT_NEAR(StudentLimit(25, 0.01), 2.787, 0.001);
}

TEST(Answers, SayWhatColouredThem) {
  auto run = RunWith({{"stream/output", 10}, {"scatter/pattern:random", 280}});
  Row(run, "stream/output").contrasts[0].throttled = true;
  Row(run, "stream/output").work.in_cache = Row(run, "scatter/pattern:random").work.in_cache = true;
  EXPECT_THAT(
      Findings(run),
      ElementsAre(testing::EndsWith("These arrays fit in the cache. The device was throttled.")));
}

TEST(Answers, NeverPassTheLaunchFloorOffAsTheMemorys) {
  auto tiny = RunWith({{"stream/output", 7000}, {"scatter/pattern:random", 7100}});
  auto column = RunWith({{"domain/kernel/area:column", 8e3}, {"domain/kernel/area:whole", 152e3}});
  for (malibench::Run* run : {&tiny, &column}) {
    for (const Outcome& outcome : run->outcomes) {
      Row(*run, outcome.name()).metrics.Set(kLaunchFloor, 6500);
      Row(*run, outcome.name()).work.bytes = outcome.name().ends_with("whole") ? 1 << 29 : 1 << 15;
    }
  }
  EXPECT_THAT(Findings(tiny), IsEmpty());
  EXPECT_THAT(Answers(tiny).at(0).text, HasSubstr("Raise --size"));
  Row(column, "domain/kernel/area:column").launch = {.global_size = {1, 4096},
                                                     .global_offset = {0, 0}};
  EXPECT_THAT(Findings(column), ElementsAre(testing::AllOf(
                                    HasSubstr("finishes 19× sooner"),
                                    HasSubstr("offset of {0, 0} and a global size of {1, 4096}"),
                                    HasSubstr("bound by its launch"))));
}

TEST(Answers, SayNothingOfContentionAmongWorkItemsThatTookTurns) {
  auto run =
      RunWith({{"scatter/atomic/contention:high", 10}, {"scatter/atomic/contention:low", 30}});
  EXPECT_EQ(Answers(run).at(0).verdict, Verdict::kFaster);
  Row(run, "scatter/atomic/contention:high").metrics.Set(kCoreShare, 0.5);
  EXPECT_THAT(OpenQuestions(run), ElementsAre(HasSubstr("Stop other programs")));
}

TEST(Answers, CreditVectorsOnlyWithWhatScalarsCannotMatch) {
  EXPECT_THAT(Findings(RunWith(
                  {{"copy/width:1", 16}, {"copy/loads:scalar", 10}, {"copy/loads:vector", 10}})),
              ElementsAre(HasSubstr("vectors is about as fast as one with scalars")));
}

TEST(Answers, AQuestionWithOneSideNamesTheOther) {
  EXPECT_THAT(OpenQuestions(RunWith({{"stencil/update:in-place", 10}})),
              ElementsAre(testing::EndsWith("add the case stencil/update:deep-copy.")));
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
  EXPECT_THAT(Findings(Branches(128)), ElementsAre(HasSubstr("do not show how many")));
}

}  // namespace malibench

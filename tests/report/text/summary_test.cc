#include "report/text/summary.h"

#include "model/case/case_id.h"
#include "report/text/brief.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using testing::Not;

// Three figures under two topics, and a curve.
malibench::Run Surveyed() {
  malibench::Run run{.complete = true};
  const auto add = [&](const std::string& name) {
    run.outcomes.push_back({ParseCaseName(name), Measurement{.times = {{1000}}}});
    return LabelledCase(name, ParseCaseName(name));
  };
  for (const auto& [name, topic] :
       {std::pair{"made/a", "One?"}, {"made/b", "Two?"}, {"made/c", "One?"}}) {
    run.report_spec.questions.push_back({.asks = name,
                                         .topic = topic,
                                         .subject = {add(name)},
                                         .kind = Question::kFigure,
                                         .says = std::string("About ") + name + "."});
  }
  run.report_spec.charts.push_back(
      {.points = {add("made/step:1"), add("made/step:2")}, .along = "x"});
  return run;
}

TEST(Summary, EndsWithTheAnswersGroupedByTopic) {
  EXPECT_THAT(
      AsText(Summarise(Surveyed())),
      testing::EndsWith("\nOne?\n  About made/a.\n  About made/c.\n\nTwo?\n  About made/b.\n"));
}

TEST(Summary, ListsTheOnePointOfACurveThatWasTried) {
  malibench::Run run = Surveyed();
  run.report_spec.traits = {
      {Trait::kPeak, "float", {{ParseCaseName("made/b"), 0}, {ParseCaseName("made/absent"), 1}}}};
  EXPECT_THAT(AsText(Summarise(run)), HasSubstr("\n  made/b "));
}

TEST(Summary, ListsThePointsOfACurveOnlyForThoseWhoAskedForThem) {
  malibench::Run run = Surveyed();
  EXPECT_THAT(AsText(Summarise(run)),
              testing::AllOf(Not(HasSubstr("made/step")), HasSubstr("sum up 2 more cases")));
  EXPECT_THAT(AsText(Summarise(run, /*every_case=*/true)), HasSubstr("made/step:2"));
  for (const Selection& picked :
       {Selection{.preset = "full"}, Selection{.filter = "made"}, Selection{.ask = "steps"}}) {
    run.settings.selection = picked;
    EXPECT_THAT(AsText(Summarise(run)), HasSubstr("made/step:2"));
  }
}

TEST(Brief, HasTheAnswersAndNoTable) {
  const std::string text = AsText(SummariseBriefly(Surveyed(), "my run.json"));
  EXPECT_THAT(text, HasSubstr("\nOne?\n  About made/a.\n  About made/c.\n"));
  EXPECT_THAT(text, testing::EndsWith("5 cases checked and timed\n"
                                      "  For the table: malibench show 'my run.json'\n"));
  EXPECT_THAT(text, Not(HasSubstr("made/step")));
}

TEST(Brief, CountsWhatDoesNotFitAndPutsANewFaultBeforeKnownOnes) {
  malibench::Run run = Surveyed();
  for (int i = 0; i < 70; ++i) {
    run.report_spec.questions.push_back(run.report_spec.questions[0]);
    const CaseId id("bad", "", {{"n", i}});
    run.outcomes.push_back({id, NotMeasured{.reason = std::string(1000, 'x')}});
    if (i < 69) run.settings.known_failures.push_back(id.Lineage());
  }
  const std::string text = AsText(SummariseBriefly(run, "run.json"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 58);
  EXPECT_THAT(text, HasSubstr("Problems\n  bad/n:69: failed"));
  EXPECT_THAT(text, HasSubstr("About made/b."));
  EXPECT_THAT(text, testing::ContainsRegex("table and [0-9]+ more answers"));
}

TEST(Brief, IsOnlyForTheQuickSuiteAsItIs) {
  EXPECT_TRUE(IsPlainQuickSuite({}));
  EXPECT_TRUE(IsPlainQuickSuite({.selection = {.preset = "quick", .exclude = "launch"}}));
  EXPECT_FALSE(IsPlainQuickSuite({.energy = true}));
  for (const Selection& picked : {Selection{.preset = "portrait"}, Selection{.filter = "made"},
                                  Selection{.ask = "steps"}, Selection{.manifests = {{}}}})
    EXPECT_FALSE(IsPlainQuickSuite({.selection = picked}));
}

}  // namespace
}  // namespace malibench

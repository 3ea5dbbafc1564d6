#include "report/text/summary.h"

#include "model/case/case_id.h"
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

}  // namespace
}  // namespace malibench

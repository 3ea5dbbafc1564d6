#include "kernels/asking.h"

#include <set>

#include "kernels/catalogue.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

using testing::IsSupersetOf;

std::vector<Question> EveryQuestion() { return ReportSpecFor({.preset = "full"}).questions; }

std::vector<std::string> Asked(const std::string& words) {
  std::vector<std::string> found;
  for (const Question& question : ReportSpecFor({.ask = words}).questions)
    found.push_back(question.asks);
  return found;
}

std::set<std::string> Lineages(const Selection& selection) {
  std::set<std::string> names;
  for (const Case& bench_case : Select(selection)) names.insert(bench_case.id.Lineage());
  return names;
}

}  // namespace

TEST(Asking, AUsersWordsFindTheirCases) {
  for (const auto& [words, wanted, unwanted] : {
           std::tuple("scatter", "scatter/pattern:random", "copy/best"),
           {"scatter", "scatter/remedy:inverse", "branch/uniform"},
           {"first column", "domain/kernel/area:column", "domain/rect/area:tile"},
           {"in place", "stencil/update:in-place", "stencil/local-tile"},
           {"two outputs", "fanout/fused/outputs:2", "fanout/fused/outputs:8"},
           {"memory bandwidth", "copy/best", "stencil/local-tile"},
           {"launch overhead", "launch/round-trip", "copy/best"},
           {"inverse", "scatter/remedy:none", "scatter/pattern:random"},
           {"divergence", "branch/uniform", "stencil/branching"},
       }) {
    EXPECT_TRUE(Lineages({.ask = words}).contains(wanted)) << words;
    EXPECT_FALSE(Lineages({.ask = words}).contains(unwanted)) << words;
  }
}

TEST(Asking, CaseHyphensEndingsAndFillersDoNotMatter) {
  for (const auto& spellings : std::vector<std::vector<std::string>>{
           {"scatter", "Scatters", "SCATTERING", "scattered"},
           {"first column", "first-column", "the First Columns"},
           {"in place", "In-Place", "inplace", "in_place", " in  place? "},
           {"two outputs", "2 outputs", "two-output"},
           {"divergence", "divergent", "diverging"},
           {"lock-step", "lockstep", "warps"},
           {"image", "Textures"},
           {"copy", "copies", "copying"},
           {"cache", "caches"},
           {"map", "mapping"},
           {"gather or scatter", "Should I scatter, or gather?", "scatter vs gather"}}) {
    for (const std::string& words : spellings)
      EXPECT_EQ(Asked(words), Asked(spellings[0])) << words;
  }
}

TEST(Asking, EachQuestionIsFoundByItsOwnTextWithAllOfItsCases) {
  for (const Question& question : EveryQuestion()) {
    EXPECT_THAT(Asked(question.asks), testing::Contains(question.asks));
    std::set<std::string> selected;
    for (const Case& bench_case : Select({.ask = question.asks}))
      selected.insert(bench_case.name());
    for (const LabelledCases& side : {question.subject, question.against}) {
      for (const LabelledCase& mention : side)
        EXPECT_TRUE(selected.contains(mention.name)) << mention.name;
    }
  }
}

TEST(Asking, APresetOrAFilterNarrowsItAndADomainAddsToIt) {
  const std::set<std::string> all = Lineages({.ask = "scatter"});
  const std::set<std::string> quick = Lineages({.preset = "quick", .ask = "scatter"});
  EXPECT_THAT(all, IsSupersetOf(quick));
  EXPECT_LT(quick.size(), all.size());
  EXPECT_THAT(Lineages({.filter = "inverse|image", .ask = "scatter"}),
              ElementsAre("scatter/remedy:inverse"));
  EXPECT_THAT(Lineages({.domain = "0,0,2,2", .ask = "first column"}),
              IsSupersetOf({"domain/kernel/area:2x2-at-0-0", "domain/kernel/area:column"}));
  EXPECT_THAT(ErrorOf([] { Select({.filter = "image", .ask = "in place"}); }),
              HasSubstr("Leave out --preset and --filter"));
}

TEST(Asking, NoMatchSuggestsTheNearest) {
  const auto refusal = [](const std::string& words) {
    return ErrorOf([&] { MatchingQuestions(EveryQuestion(), words); });
  };
  EXPECT_THAT(refusal("divregence"), HasSubstr("Did you mean 'divergence'?"));
  EXPECT_THAT(refusal("last column"), HasSubstr("these:\n  " + Asked("first column").at(0)));
  for (const char* words : {"teapot", "the", "?", "cat", "\xff\xfe"})
    EXPECT_THAT(refusal(words), HasSubstr("malibench list --questions")) << words;
  EXPECT_THAT(refusal(std::string(1'000'000, 's')), HasSubstr("a few words"));
}

}  // namespace malibench

#include "report/text/brief.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "report/answers/answers.h"
#include "report/text/expectations.h"
#include "report/text/summary.h"

namespace malibench {
namespace {

// Two of the 60 are for the empty line that follows, and the name of the saved file.
constexpr std::ptrdiff_t kMostBriefLines = 58;

Section Shortened(Section section) {
  constexpr size_t kMost = 4;
  constexpr size_t kLongest = 400;
  if (const size_t count = section.lines.size(); count > kMost + 1) {
    section.lines.resize(kMost);
    section.lines.push_back(Format("'malibench show' has {} more lines of this.", count - kMost));
  }
  for (std::string& line : section.lines) line = Excerpt(OneLine(line), kLongest);
  return section;
}

std::vector<std::string> NewProblemsFirst(Run run) {
  const KnownFailures known = run.Expected();
  std::ranges::stable_partition(run.outcomes,
                                [&](const Outcome& one) { return !known.Excuses(one); });
  return Problems(run);
}

Section Closing(const Run& run, const std::string& file, size_t answers_left_out) {
  const auto open = std::ranges::count(StatementsOf(run), Statement::kOpen, &Statement::kind);
  const auto timed = std::ranges::count_if(run.outcomes, &Outcome::measured);
  const auto unsupported =
      std::ssize(run.outcomes) - timed - std::ranges::count_if(run.outcomes, &Outcome::IsFault);
  Section section{Format("{} checked and timed{}", Counted(timed, "case"),
                         unsupported > 0 ? Format(", {} unsupported", unsupported) : "")};
  if (open > 0)
    section.lines.push_back(
        Format("This run was not enough to settle {}.", Counted(open, "question")));
  section.lines.push_back(Format(
      "For the table{}{}: malibench show {}",
      answers_left_out > 0 ? Format(" and {}", Counted(answers_left_out, "more answer")) : "",
      open > 0 ? ", and what is open" : "", ShellQuote(file)));
  return section;
}

}  // namespace

bool IsPlainQuickSuite(const Settings& settings) {
  const Selection& chosen = settings.selection;
  return (chosen.preset.empty() || chosen.preset == "quick") &&
         chosen == Selection{.preset = chosen.preset, .exclude = chosen.exclude} &&
         !settings.tune && !settings.energy && !settings.soak_seconds;
}

Document SummariseBriefly(const Run& run, const std::string& file) {
  const Section problems = Shortened({"Problems", NewProblemsFirst(run)});
  Document topics = FindingsByTopic(run);
  for (size_t left_out = 0;; ++left_out) {
    Document brief = {Heading(run)};
    Append(brief, topics);
    Append(brief, {problems, Shortened(DescribeExpectations(run)), Closing(run, file, left_out)});
    // Each topic has its chief answers first.
    const auto longest =
        std::ranges::max_element(topics, {}, [](const Section& one) { return one.lines.size(); });
    if (std::ranges::count(AsText(brief), '\n') <= kMostBriefLines || longest == topics.end() ||
        longest->lines.empty())
      return brief;
    longest->lines.pop_back();
  }
}

}  // namespace malibench

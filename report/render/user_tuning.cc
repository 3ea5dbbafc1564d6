#include "report/render/user_tuning.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/analysis/answers.h"
#include "report/analysis/influence.h"
#include "report/analysis/tuning_gain.h"
#include "report/render/card.h"

namespace malibench {
namespace {

std::string Coverage(const SearchRecord& search) {
  const size_t tried = search.attempts.size();
  if (search.allowed == tried)
    return tried == 1 ? "The only configuration" : Format("Best of all {} configurations", tried);
  const std::string of = search.allowed ? std::to_string(*search.allowed)
                                        : Format("up to {:.3g}", search.combinations);
  return Format("Best {}of {} configurations tried, out of {}", search.finished ? "" : "so far ",
                tried, of);
}

std::vector<std::string> Verdicts(const Run& run, const Outcome& outcome,
                                  const SearchRecord& search) {
  std::vector<std::string> lines;
  for (const Answer& answer : Answers(run)) {
    if (answer.subject == outcome.name()) lines.push_back(answer.text);
  }
  if (search.attempts.size() == 1) return lines;
  if (!search.gain) {
    lines.emplace_back(search.attempts[0].fault
                           ? "The default was not measured, so the gain over it is not known."
                           : "That is the default: none of the others beat it.");
  }
  std::vector<std::string> ties;
  ties.reserve(search.ties.size());
  for (const Configuration& tie : search.ties) ties.push_back(VariedText(search, tie));
  lines.push_back("Finalists not shown to be slower: " +
                  (ties.empty() ? "none" : Join(ties, "; ")));
  std::vector<std::string> mattered;
  for (const Influence& influence : Influences(search.Ranking())) {
    if (influence.ratio >= 1.05)
      mattered.push_back(Format("{} ({})", influence.parameter, FormatRatio(influence.ratio)));
  }
  lines.push_back(mattered.empty()
                      ? "The trials do not settle which parameters matter."
                      : "Parameters that mattered, with the cost of each one's worst value: " +
                            Join(mattered, ", "));
  return lines;
}

Section Winner(const Run& run, const Outcome& outcome, const SearchRecord& search) {
  Section section{outcome.name()};
  const Measurement* best = outcome.measured();
  if (best == nullptr) return section;
  std::vector<std::string> figures = {FormatTime(best->Time())};
  if (const auto rate = best->Rate()) figures.push_back(FormatRate(*rate));
  if (const auto rate = best->OperationRate())
    figures.push_back(FormatFigure(*rate / 1e9) + " GFLOP/s");
  section.lines = {Format("{}: {}", Coverage(search), best->ConfigText()),
                   Format("It takes {}.", Join(figures, ", "))};
  if (search.finished)
    std::ranges::copy(Verdicts(run, outcome, search), std::back_inserter(section.lines));
  if (best->launch) section.lines.push_back(UserLaunchAdvice(*best->launch));
  for (const std::string& note : best->notes) section.lines.push_back("Note: " + note);
  for (const std::string& warning : best->warnings) section.lines.push_back("Warning: " + warning);
  return section;
}

Section Losers(const SearchRecord& search, NotMeasured::Status status, const char* heading,
               size_t most_shown) {
  Section section;
  size_t count = 0;
  for (const Attempt& attempt : search.attempts) {
    if (attempt.fault && attempt.fault->status == status && ++count <= most_shown)
      section.lines.push_back(Format(
          "{}: {}", VariedText(search, attempt.config),
          count == 1 ? attempt.fault->reason : Excerpt(OneLine(attempt.fault->reason), 200)));
  }
  if (count > most_shown)
    section.lines.push_back(
        Format("The results file has the other {}, under 'trials'.", count - most_shown));
  section.heading = Format("{}: {} of {} configurations", heading, count, search.attempts.size());
  return section;
}

}  // namespace

std::string UserLaunchAdvice(const Launch& launch) {
  const auto list = [](const std::vector<uint64_t>& sizes) {
    return Format("{{{}}}", fmt::join(sizes, ", "));
  };
  const bool offset =
      std::ranges::any_of(launch.global_offset, [](uint64_t start) { return start > 0; });
  return Format(
      "Build {} with \"{}\", and launch it with global size {}{} and {}", launch.kernel,
      launch.build_options, list(launch.global_size),
      offset ? ", global offset " + list(launch.global_offset) : "",
      launch.local_size.empty() ? "no local size" : "local size " + list(launch.local_size));
}

Section WrongConfigurations(const Outcome& outcome) {
  return outcome.search ? Losers(*outcome.search, NotMeasured::kWrongResult, "WRONG RESULTS", 20)
                        : Section();
}

Document DescribeSearch(const Run& run, const Outcome& outcome, const SearchRecord& search) {
  return {Winner(run, outcome, search),
          {"On the roofline", search.finished ? PlacementLines(run) : std::vector<std::string>()},
          Losers(search, NotMeasured::kUnsupported, "Beyond this device", 2),
          Losers(search, NotMeasured::kFailed, "Failed", 5),
          WrongConfigurations(outcome)};
}

}  // namespace malibench

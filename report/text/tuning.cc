#include "report/text/tuning.h"

#include <algorithm>
#include <tuple>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "report/answers/answers.h"
#include "report/answers/influence.h"
#include "report/answers/tuning_gain.h"
#include "report/text/card.h"
#include "report/text/summary.h"

namespace malibench {
namespace {

const char* NounOf(const SearchRecord& search) {
  return search.IsOfShapes() ? "shape" : "configuration";
}

std::string Coverage(const SearchRecord& search) {
  const size_t tried = search.trials.size();
  const char* noun = NounOf(search);
  if (search.allowed == tried)
    return tried == 1 ? Format("The only {}", noun) : Format("Best of all {} {}s", tried, noun);
  const std::string of = search.allowed ? Format(", out of {}", *search.allowed)
                         : search.combinations > 0
                             ? Format(", out of up to {:.3g}", search.combinations)
                             : "";
  return Format("Best {}of {} {}s tried{}", search.finished ? "" : "so far ", tried, noun, of);
}

// What one writes first: an element to a work-item, in groups of 64.
std::string GainOverNaiveShape(const Measurement& best) {
  const TrialRecord naive = std::ranges::min(best.ranking, {}, [](const TrialRecord& tried) {
    const int64_t group = tried.config.Integer(kGroup, 1);
    return std::tuple(tried.config.Integer(kWidth, 1), tried.config.Integer(kItems, 1),
                      tried.config.values.contains(kGroupColumns), group != 64, group);
  });
  const double time =
      best.TimeAt(best.config.value_or(Configuration())).value_or(best.ranking[0].time);
  return Format("Gain over the naive shape, {}: {}", naive.config.Text(),
                FormatRatio(naive.time / time));
}

std::vector<std::string> Verdicts(const Run& run, const Outcome& outcome,
                                  const SearchRecord& search) {
  constexpr size_t kTiesShown = 10;
  std::vector<std::string> lines;
  if (search.trials.size() == 1 || outcome.measured()->ranking.empty()) return lines;
  if (search.IsOfShapes()) {
    lines.push_back(GainOverNaiveShape(*outcome.measured()));
  } else if (!search.gain) {
    lines.emplace_back(search.trials[0].fault
                           ? "The default was not measured, so the gain over it is not known."
                           : "That is the default: none of the others beat it.");
  }
  for (const Answer& answer : Answers(run)) {
    if (answer.subject == outcome.name() && answer.against == outcome.name())
      lines.push_back(answer.text);
  }
  std::vector<std::string> ties;
  for (size_t i = 0; i < std::min(search.ties.size(), kTiesShown); ++i)
    ties.push_back(VariedText(search, search.ties[i]));
  if (search.ties.size() > kTiesShown)
    ties.push_back(Format("and {} more", search.ties.size() - kTiesShown));
  lines.push_back(Format("{}: {}",
                         search.finalists > 0 ? "Finalists not shown to be slower" : "Tied with it",
                         ties.empty() ? "none" : Join(ties, "; ")));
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
    figures.push_back(search.IsOfShapes() ? FormatOperationRate(*rate)
                                          : FormatFigure(*rate / 1e9) + " GFLOP/s");
  if (best->config) section.lines = {Format("{}: {}", Coverage(search), best->ConfigText())};
  section.lines.push_back(Format("It takes {}.", Join(figures, ", ")));
  if (search.finished) Append(section.lines, Verdicts(run, outcome, search));
  if (best->launch) section.lines.push_back(LaunchAdvice(*best));
  for (const std::string& note : best->notes) section.lines.push_back("Note: " + note);
  for (const std::string& warning : best->warnings) section.lines.push_back("Warning: " + warning);
  return section;
}

Section Losers(const SearchRecord& search, NotMeasured::Status status, const char* heading,
               size_t most_shown) {
  Section section;
  size_t count = 0;
  for (const TrialRecord& trial : search.trials) {
    if (trial.fault && trial.fault->status == status && ++count <= most_shown)
      section.lines.push_back(
          Format("{}: {}", VariedText(search, trial.config),
                 count == 1 ? trial.fault->reason : Excerpt(OneLine(trial.fault->reason), 200)));
  }
  if (count > most_shown)
    section.lines.push_back(
        Format("The results file has the other {}, under 'trials'.", count - most_shown));
  section.heading =
      Format("{}: {} of {} {}s", heading, count, search.trials.size(), NounOf(search));
  return section;
}

}  // namespace

std::string LaunchAdvice(const Measurement& measured) {
  const Launch& launch = measured.launch.value();
  const auto list = [](const std::vector<uint64_t>& sizes) {
    return Format("{{{}}}", fmt::join(sizes, ", "));
  };
  if (!measured.HasNamedParameters()) {
    return Format("Build {}, after kernels/shape.cl, with \"{}\", and launch it with local size {}",
                  launch.kernel, launch.build_options, list(launch.local_size));
  }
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

Document DescribeTuning(const Run& run, const Outcome& outcome) {
  if (!outcome.search) return {};
  const SearchRecord& search = *outcome.search;
  const bool is_placed = search.finished && run.HasPlaceOnRoofline(outcome.name());
  return {Winner(run, outcome, search),
          {"On the roofline", is_placed ? PlacementLines(run) : std::vector<std::string>()},
          Losers(search, NotMeasured::kUnsupported, "Beyond this device", 2),
          Losers(search, NotMeasured::kFailed, "Failed", 5),
          WrongConfigurations(outcome)};
}

Document SummariseTuning(const Run& run) {
  Document document = {Heading(run)};
  for (const Outcome& outcome : run.outcomes) {
    if (run.IsLimit(outcome.name())) continue;
    Append(document, DescribeTuning(run, outcome));
    if (outcome.search || outcome.IsFault()) continue;
    const Measurement* measured = outcome.measured();
    document.push_back({outcome.name(),
                        {measured != nullptr ? "One shape only: " + FormatTime(measured->Time())
                                             : "Unsupported: " + outcome.not_measured()->reason}});
  }
  document.push_back({"Problems", Problems(run)});
  return document;
}

ConfigurationCost CostOfConfiguration(const Outcome& outcome, const Configuration& config) {
  const Measurement& measured = *outcome.measured();
  const auto own = measured.config ? measured.TimeAt(*measured.config) : std::nullopt;
  if (const auto time = measured.TimeAt(config); time && own)
    return {*time / *own, FormatRatio(*time / *own)};
  const TrialRecord* trial =
      outcome.search ? FindBy(outcome.search->trials, config, &TrialRecord::config) : nullptr;
  if (trial != nullptr && trial->fault) return {std::nullopt, StatusWords(trial->fault->status)};
  return {std::nullopt, "not tried", false};
}

}  // namespace malibench

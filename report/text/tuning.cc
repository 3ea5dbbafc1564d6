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
#include "report/answers/variants.h"
#include "report/text/card.h"
#include "report/text/launches.h"
#include "report/text/summary.h"
#include "report/text/winners.h"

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

std::string WhatMattered(const SearchRecord& search) {
  std::vector<std::string> mattered;
  for (const Influence& influence : Influences(search.Ranking())) {
    if (influence.ratio >= 1.05)
      mattered.push_back(Format("{} ({}{})", influence.parameter, influence.at_most ? "up to " : "",
                                FormatRatio(influence.ratio)));
  }
  if (!mattered.empty())
    return "Parameters that mattered, with the cost of each one's worst value: " +
           Join(mattered, ", ");
  const std::vector<TrialRecord> ranking = search.Ranking();
  const double span = ranking.back().time / ranking[0].time;
  if (ranking.size() > 1 && span < 1.1)
    return Format("No parameter mattered much: the slowest trial took {} the time of the fastest.",
                  FormatRatio(span));
  return "The trials do not settle which parameters matter.";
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
  for (const Question& question : run.report_spec.questions) {
    if ((question.kind != Question::kTuningGain && question.kind != Question::kVariant) ||
        !Has(question.subject, outcome.name(), &LabelledCase::name))
      continue;
    if (const auto answer = AnswerText(run, question)) lines.push_back(*answer);
  }
  std::vector<std::string> ties;
  for (size_t i = 0; i < std::min(search.ties.size(), kTiesShown); ++i)
    ties.push_back(VariedText(search, search.ties[i]));
  if (search.ties.size() > kTiesShown)
    ties.push_back(Format("and {} more", search.ties.size() - kTiesShown));
  if (!ties.empty()) lines.push_back("These may be as fast: " + Join(ties, "; "));
  lines.push_back(WhatMattered(search));
  return lines;
}

std::string ErrorLine(const Measurement& best, const SearchRecord& search) {
  const TrialRecord& standard = search.trials[0];
  std::string own = "Its error is " + ErrorText(best.error.value()) + ".";
  if (standard.config == best.config || !standard.error) return own;
  return Format("{} The default's is {}.", own, ErrorText(*standard.error));
}

// The fastest few, the default and the best of each variant.
Section RunnersUp(const Outcome& outcome, const SearchRecord& search) {
  constexpr size_t kFastest = 12;
  const std::vector<TrialRecord> ranking = search.Ranking();
  if (search.IsOfShapes() || ranking.size() < 2 || outcome.measured() == nullptr) return {};
  Section section{.heading = ranking.size() > kFastest ? "The fastest configurations"
                                                       : "The configurations' times",
                  .table = {{"configuration", ">time", ">slowdown", ">relative error", ""}}};
  for (size_t i = 0; i < ranking.size(); ++i) {
    const TrialRecord& trial = ranking[i];
    const bool is_default = trial.config == search.trials[0].config;
    if (i >= kFastest && !is_default && !Has(search.variants, trial.config, &VariantRecord::best) &&
        !Has(search.variants, trial.config, &VariantRecord::best_against))
      continue;
    section.table.push_back({VariedText(search, trial.config), FormatTime(trial.time),
                             FormatRatio(trial.time / ranking[0].time),
                             trial.error ? Format("{:.2g}", trial.error->max_relative) : "",
                             is_default ? "the default" : ""});
  }
  return section;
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
  if (best->config && !best->config->values.empty())
    section.lines = {Format("{}: {}", Coverage(search), best->ConfigText())};
  section.lines.push_back(Format("It takes {}.", Join(figures, ", ")));
  if (search.finished) Append(section.lines, Verdicts(run, outcome, search));
  if (best->error) section.lines.push_back(ErrorLine(*best, search));
  if (best->launch) Append(section.lines, LaunchAdvice(*best));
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

Section WrongConfigurations(const Outcome& outcome) {
  return outcome.search ? Losers(*outcome.search, NotMeasured::kWrongResult, "WRONG RESULTS", 20)
                        : Section();
}

Document DescribeTuning(const Run& run, const Outcome& outcome) {
  if (!outcome.search) return {};
  const SearchRecord& search = *outcome.search;
  const bool is_placed = search.finished && run.HasPlaceOnRoofline(outcome.name());
  return {Winner(run, outcome, search),
          LaunchShares(outcome),
          RunnersUp(outcome, search),
          {"On the roofline",
           is_placed ? PlacementLines(run, outcome.name()) : std::vector<std::string>()},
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
  document.push_back(WinnersTable(run));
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

#include "report/answers/caveats.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/lists.h"
#include "base/units.h"
#include "report/answers/weighing.h"

namespace malibench {
namespace {

constexpr double kWide = 1.05;

std::string Cure(const Run& run, const Answer& answer) {
  constexpr double kMostRounds = 100;
  const auto contrast = run.SideBySide(answer.subject, answer.against);
  if (!contrast) {
    return run.complete
               ? "Run both again, with a smaller --size if they do not fit in memory at once."
               : "Finishing the run may settle it.";
  }
  if (run.settings.iterations) return "More samples may settle it: leave out --benchmark_min_time.";
  const auto had = static_cast<double>(contrast->rounds.size());
  const double rounds = std::ceil(had * answer.cost.SamplesWanted());
  if (rounds == 0 || rounds > kMostRounds) {
    return "Only a steadier machine would settle it: stop other programs, pin the clocks and cool "
           "the device.";
  }
  return Format("--rounds {:g} would probably settle it.", std::max(rounds, 2 * had));
}

// The case that a question ranks against `answer`'s subject, if it does not decide.
std::optional<std::string> UnrankedRival(const Run& run, const Answer& answer) {
  for (const Question& question : run.report_spec.questions) {
    if (question.kind != Question::kRatio || question.subject.size() != 1 ||
        question.against.size() != 1)
      continue;
    const LabelledCase& subject = question.subject[0];
    const LabelledCase& against = question.against[0];
    if (subject.name != answer.subject && against.name != answer.subject) continue;
    const LabelledCase& rival = subject.name == answer.subject ? against : subject;
    const Measurement* measured = run.Measured(rival.name);
    if (measured == nullptr || measured->baseline != answer.against) continue;
    const Verdict verdict = Weigh(run, question, subject.name, against.name).verdict;
    if (verdict == Verdict::kOpen || verdict == Verdict::kSame) return rival.name;
  }
  return std::nullopt;
}

}  // namespace

std::string IntervalText(const Answer& answer) {
  // In the direction in which the sentence gives it.
  const double ratio =
      answer.verdict == Verdict::kFaster ? 1 / answer.cost.ratio : answer.cost.ratio;
  const std::string low = FormatRatio(ratio / answer.cost.margin);
  const std::string high = FormatRatio(ratio * answer.cost.margin);
  return answer.cost.margin > kWide && low != high ? Format(" (likely {} to {})", low, high) : "";
}

std::vector<std::string> FigureRemarks(const Measurement& measured) {
  std::vector<std::string> remarks;
  if (measured.throttled) remarks.emplace_back("throttled");
  if (measured.work.in_cache) remarks.emplace_back("fits the cache");
  if (measured.IsLaunchBound()) remarks.emplace_back("bound by its launch");
  if (!measured.warnings.empty()) remarks.emplace_back("has a warning");
  return remarks;
}

std::vector<std::string> CostRemarks(const Run& run, const Answer& answer) {
  constexpr double kWideMargin = 1.1;
  std::vector<std::string> remarks = FigureRemarks(*run.Measured(answer.subject));
  const auto add = [&](const std::string& text) { AddOnce(remarks, text); };
  std::ranges::for_each(FigureRemarks(*run.Measured(answer.against)), add);
  if (run.SideBySide(answer.subject, answer.against).value_or(Contrast()).throttled)
    add("throttled");
  const auto rival = UnrankedRival(run, answer);
  if ((answer.verdict == Verdict::kOpen || rival || answer.cost.margin > kWideMargin) &&
      answer.cost.margin < Estimate::kUnbounded)
    add(Format("{} to {}", FormatRatio(answer.cost.Low()), FormatRatio(answer.cost.High())));
  if (rival) add("not shown to differ from " + *rival);
  return remarks;
}

std::string Caveats(const Run& run, const Question& question, const Answer& answer) {
  const Measurement& subject = *run.Measured(answer.subject);
  const Measurement* against = run.Measured(answer.against);
  std::string text;
  if (against == nullptr && subject.Spread() > kWide - 1)
    text = Format(" Its times vary by {}.", FormatShare(subject.Spread()));
  const bool both_cached = subject.work.in_cache && (against == nullptr || against->work.in_cache);
  if (question.kind != Question::kCacheEdge) {
    if (both_cached) {
      text += " These arrays fit in the cache.";
    } else if (subject.work.in_cache || (against != nullptr && against->work.in_cache)) {
      text += Format(" The arrays of {} fit in the cache.",
                     subject.work.in_cache ? answer.subject : answer.against);
    }
  }
  for (const std::string& name : {answer.subject, answer.against}) {
    const Measurement* side = run.Measured(name);
    if (side == nullptr || !side->IsLaunchBound()) continue;
    text += Format(" {} is bound by its launch: an empty one takes {}.", name,
                   FormatTime(side->metrics[kLaunchFloor].value_or(0)));
  }
  if (subject.check == CheckKind::kConsistent) text += " It was checked only against itself.";
  const auto contrast = run.SideBySide(answer.subject, answer.against);
  if (contrast ? contrast->throttled : subject.throttled) text += " The device was throttled.";
  return text;
}

std::string OpenText(const Run& run, const Question& question, const Answer& answer) {
  const bool met = run.SideBySide(answer.subject, answer.against).has_value();
  if (met && IsHiddenByLaunches(run, question, answer)) {
    return Format(
        "{} At this size, launching is too much of the time of {} and {} to tell. Raise --size.",
        question.asks, answer.subject, answer.against);
  }
  if (LackedCores(run, question, answer)) {
    return Format(
        "{} The work-items of {} seldom ran at once, since they did not have every core. Stop "
        "other programs, or raise --size.",
        question.asks, answer.subject);
  }
  std::string known =
      Format("{} costs between {} and {} as much as {}.", answer.subject,
             FormatRatio(answer.cost.Low()), FormatRatio(answer.cost.High()), answer.against);
  if (answer.cost.margin >= Estimate::kUnbounded) {
    known = Format("{} and {} were {} side by side.", answer.subject, answer.against,
                   met ? "hardly timed" : "not timed");
  }
  return Format("{} {} {}", question.asks, known, Cure(run, answer));
}

}  // namespace malibench

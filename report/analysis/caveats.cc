#include "report/analysis/caveats.h"

#include <cmath>

#include "base/format.h"
#include "base/units.h"
#include "report/analysis/weighing.h"

namespace malibench {
namespace {

constexpr double kWide = 1.05;

std::string IntervalCaveat(const Answer& answer) {
  if (answer.cost.margin <= kWide) return "";
  // In the direction in which the sentence gives it.
  const double ratio =
      answer.verdict == Verdict::kFaster ? 1 / answer.cost.ratio : answer.cost.ratio;
  return Format(" The true ratio is between {} and {}.", FormatRatio(ratio / answer.cost.margin),
                FormatRatio(ratio * answer.cost.margin));
}

std::string Cure(const Run& run, const Answer& answer) {
  constexpr double kMostRounds = 100;
  const auto contrast = run.SideBySide(answer.subject, answer.against);
  if (!contrast) {
    return run.complete ? "A smaller --size may let both fit in memory at once."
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

}  // namespace

std::string Caveats(const Run& run, const Question& question, const Answer& answer) {
  if (question.timed_apart) return "";
  const Measurement& subject = *run.Measured(answer.subject);
  const Measurement* against = run.Measured(answer.against);
  std::string text;
  if (against != nullptr) {
    text = IntervalCaveat(answer);
  } else if (subject.Spread() > kWide - 1) {
    text = Format(" Its times vary by {}.", FormatShare(subject.Spread()));
  }
  const bool both_cached = subject.in_cache && (against == nullptr || against->in_cache);
  if (question.kind != Question::kCacheEdge) {
    if (both_cached) {
      text += " These arrays fit in the cache.";
    } else if (subject.in_cache || (against != nullptr && against->in_cache)) {
      text += Format(" The arrays of {} fit in the cache.",
                     subject.in_cache ? answer.subject : answer.against);
    }
  }
  for (const std::string& name : {answer.subject, answer.against}) {
    const Measurement* side = run.Measured(name);
    if (side == nullptr || !side->IsLaunchBound()) continue;
    text += Format(" {} is bound by its launch: an empty one takes {}.", name,
                   FormatTime(side->launch_floor.value_or(0)));
  }
  if (subject.check == "consistent") text += " It was checked only against itself.";
  const auto contrast = run.SideBySide(answer.subject, answer.against);
  if (contrast ? contrast->throttled : subject.throttled) text += " The device was throttled.";
  return text;
}

std::string OpenText(const Run& run, const Question& question, const Answer& answer) {
  if (question.timed_apart) {
    return Format("{} Noise or throttling leaves it open. Run {} and {} again.", question.asks,
                  answer.subject, answer.against);
  }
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

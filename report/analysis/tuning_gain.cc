#include "report/analysis/tuning_gain.h"

#include "base/format.h"
#include "base/units.h"

namespace malibench {

std::optional<Answer> TuningGain(const Run& run, const Question& question) {
  const std::string& name = question.subject.at(0).name;
  const Outcome* outcome = run.Find(name);
  if (outcome == nullptr || outcome->measured() == nullptr || !outcome->search ||
      !outcome->search->gain)
    return std::nullopt;
  const SearchRecord& search = *outcome->search;
  // The winner was picked from the finalists, so each of them counts as a comparison.
  const Estimate cost = EstimateOf({*search.gain}, search.finalists);
  Answer answer{question.asks, name, name, cost.Judge(), cost};
  const std::string winner = outcome->measured()->ConfigText();
  const std::string standard = search.attempts[0].config.Named();
  const std::string interval =
      Format("between {} and {}", FormatRatio(1 / cost.High()), FormatRatio(1 / cost.Low()));
  if (answer.verdict == Verdict::kFaster) {
    answer.text = Format("For {}, {} is {} faster than the default, {}. The true ratio is {}.",
                         name, winner, FormatRatio(1 / cost.ratio), standard, interval);
  } else if (answer.verdict == Verdict::kSame) {
    answer.text = Format("For {}, the default, {}, is about as fast as the best that was tried.",
                         name, standard);
  } else {
    answer.verdict = Verdict::kOpen;
    answer.text = Format(
        "{} {} is {} as fast as the default, {}. Longer sampling, as by --benchmark_min_time=5s, "
        "or a steadier machine may settle it.",
        question.asks, winner, interval, standard);
  }
  return answer;
}

}  // namespace malibench

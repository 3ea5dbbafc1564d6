#include "report/answers/tuning_gain.h"

#include <algorithm>

#include "base/format.h"
#include "base/units.h"
#include "report/answers/caveats.h"

namespace malibench {

std::string VariedText(const SearchRecord& search, const Configuration& config) {
  if (config.is_shape) return config.Text();
  Configuration varied = config;
  std::erase_if(varied.values, [&](const auto& parameter) {
    return std::ranges::all_of(search.trials, [&](const TrialRecord& trial) {
      return trial.config.With(parameter.first, parameter.second) == trial.config;
    });
  });
  return (varied.values.empty() ? config : varied).Text();
}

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
  const std::string winner =
      VariedText(search, outcome->measured()->config.value_or(Configuration()));
  const std::string standard = VariedText(search, search.trials[0].config);
  const std::string interval =
      Format("between {} and {}", FormatRatio(1 / cost.High()), FormatRatio(1 / cost.Low()));
  if (answer.verdict == Verdict::kFaster) {
    answer.text = Format("For {}, {} is {} faster than the default, {}{}.", name, winner,
                         FormatRatio(1 / cost.ratio), standard, IntervalText(answer));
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

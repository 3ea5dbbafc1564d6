#include "report/answers/weighing.h"

namespace malibench {
bool IsHiddenByLaunches(const Run& run, const Question& question, const Answer& answer) {
  const Measurement* subject = run.Measured(answer.subject);
  const Measurement* against = run.Measured(answer.against);
  if (subject == nullptr || against == nullptr) return false;
  // A launch in the cheaper one only makes a real difference look smaller than it is.
  const bool dearer = (answer.cost.ratio > 1 ? subject : against)->IsLaunchBound();
  const bool either = subject->IsLaunchBound() || against->IsLaunchBound();
  return dearer || (either && !question.by_time && answer.cost.Judge() == Verdict::kSame);
}

bool LackedCores(const Run& run, const Question& question, const Answer& answer) {
  constexpr double kMostCores = 0.8;
  const Measurement* subject = run.Measured(answer.subject);
  return question.needs_every_core && subject != nullptr &&
         subject->metrics[kCoreShare].value_or(1) < kMostCores;
}

Answer Weigh(const Run& run, const Question& question, const std::string& subject,
             const std::string& against) {
  if (const auto& recorded = question.recorded;
      recorded && recorded->subject == subject && recorded->against == against)
    return *recorded;
  Answer answer{question.asks, subject, against};
  const Measurement* first = run.Measured(subject);
  const Measurement* second = run.Measured(against);
  if (first == nullptr || second == nullptr) return answer;
  const double per_time = question.by_time ? 1 : CostPerTime(*first, *second);
  answer.cost.ratio = first->Time() / second->Time() * per_time;
  if (const auto contrast = run.SideBySide(subject, against)) {
    answer.cost = EstimateOf(contrast->rounds, run.report_spec.Comparisons()).Times(per_time);
    if (!IsHiddenByLaunches(run, question, answer) && !LackedCores(run, question, answer))
      answer.verdict = answer.cost.Judge();
  }
  return answer;
}

}  // namespace malibench

#include "report/answers/answers.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "base/units.h"
#include "report/answers/caveats.h"
#include "report/answers/tuning_gain.h"
#include "report/answers/variants.h"
#include "report/answers/weighing.h"
#include "report/answers/wording.h"

namespace malibench {

namespace {

class Answerer {
 public:
  Answerer(const Run& run, const Question& question) : run_(run), question_(question) {}

  std::optional<Answer> Compare() const {
    switch (question_.kind) {
      case Question::kRatio:
        return Ratio();
      case Question::kExtremes:
        return Extremes();
      case Question::kLockStep:
        return LockStep();
      case Question::kCacheEdge:
        return CacheEdge();
      case Question::kTuningGain:
        return question_.subject.empty() ? std::nullopt : TuningGain(run_, question_);
      case Question::kVariant:
        return question_.subject.empty() ? std::nullopt : VariantAnswer(run_, question_);
      case Question::kFigure:
        break;
    }
    return std::nullopt;
  }

  std::optional<std::string> Figure() const {
    const std::string subject = Subject();
    if (question_.kind != Question::kFigure || subject.empty()) return std::nullopt;
    const Answer answer = Against(subject, Cheapest(question_.against));
    return Sentence(run_, question_, answer) + Caveats(run_, question_, answer);
  }

  std::string Subject() const { return Cheapest(question_.subject); }
  std::optional<uint32_t> Width() const { return LockStepWidth(Cheapest(question_.against)); }

 private:
  Answer Against(const std::string& subject, const std::string& against) const {
    return Weigh(run_, question_, subject, against);
  }

  Answer Worded(Answer answer, const std::string& sentence = "") const {
    if (answer.verdict == Verdict::kOpen) {
      answer.text = OpenText(run_, question_, answer);
    } else {
      answer.text = (sentence.empty() ? Sentence(run_, question_, answer) : sentence) +
                    Caveats(run_, question_, answer);
    }
    return answer;
  }

  // The names of those that were measured, the cheapest first.
  std::vector<std::string> ByCost(const LabelledCases& side) const {
    std::vector<std::string> names;
    for (const LabelledCase& mention : side) {
      if (run_.Measured(mention.name) != nullptr) names.push_back(mention.name);
    }
    std::ranges::stable_sort(names, {}, [&](const std::string& name) {
      const Measurement& measured = *run_.Measured(name);
      return measured.Time() / static_cast<double>(measured.work.bytes.value_or(1));
    });
    return names;
  }

  std::string Cheapest(const LabelledCases& side) const {
    const std::vector<std::string> names = ByCost(side);
    return names.empty() ? "" : names[0];
  }

  // Of several subjects, the best that is shown to win. None is said to lose while one still may
  // win.
  std::optional<Answer> Ratio() const {
    const std::string against = Cheapest(question_.against);
    std::vector<Answer> answers =
        Mapped(ByCost(question_.subject),
               [&](const std::string& subject) { return Against(subject, against); });
    if (answers.empty() || against.empty()) return std::nullopt;
    return Worded(std::ranges::min(answers, {}, [](const Answer& answer) {
      const bool may_win = answer.verdict == Verdict::kOpen && answer.cost.Low() < 1;
      return std::tuple(answer.verdict != Verdict::kFaster, !may_win, answer.cost.ratio);
    }));
  }

  std::optional<Answer> Extremes() const {
    const std::vector<std::string> names = ByCost(question_.subject);
    if (names.size() < 2) return std::nullopt;
    return Worded(Against(names.back(), names[0]));
  }

  // Divergent below some run length and not from there on; every step up to it must be clear.
  std::optional<uint32_t> LockStepWidth(const std::string& uniform) const {
    constexpr double kDivergent = 1.3;
    constexpr double kFree = 1.15;
    const LabelledCases& runs = question_.subject;
    const auto at = [&](size_t step) {
      return step < runs.size() ? Against(runs[step].name, uniform) : Answer{};
    };
    const auto costs = [](const Answer& answer, double least) {
      return answer.verdict == Verdict::kSlower && answer.cost.ratio > least;
    };
    size_t step = 0;
    while (step < 31 && costs(at(step), kDivergent)) ++step;
    if (at(step).cost.High() > kFree || costs(at(step + 1), kFree)) return std::nullopt;
    return 1U << step;
  }

  std::optional<Answer> LockStep() const {
    const std::string uniform = Cheapest(question_.against);
    if (uniform.empty() || question_.subject.empty() ||
        run_.Measured(question_.subject[0].name) == nullptr)
      return std::nullopt;
    const Answer answer = Against(question_.subject[0].name, uniform);
    const auto width = LockStepWidth(uniform);
    const std::string ratio = FormatRatio(answer.cost.ratio) + IntervalText(answer);
    std::string text =
        "Divergence is free: a branch that splits neighbours costs no more than a uniform one";
    if (width > 1U) {
      text = Format("Work-items run in lock-step groups of {}; a branch that splits one costs {}",
                    *width, ratio);
    } else if (answer.verdict == Verdict::kSlower) {
      text = width ? Format("Divergence is nearly free: a branch that splits neighbours costs {}",
                            ratio)
                   : Format(
                         "A branch that splits neighbours costs {}, but these cases do not show "
                         "how many work-items run in lock-step",
                         ratio);
    }
    if (const auto documented = run_.device.lock_step_width;
        width && documented && documented != width)
      text += Format(", though the documented width is {}", *documented);
    return Worded(answer, text + ".");
  }

  // The size beyond which the rate never again stands clear of that of the largest array.
  std::optional<Answer> CacheEdge() const {
    constexpr double kClear = 1 / 1.5;
    std::string largest;
    for (auto size = question_.subject.rbegin(); size != question_.subject.rend(); ++size) {
      if (run_.Measured(size->name) == nullptr) continue;
      if (largest.empty()) largest = size->name;
      const Answer answer = Against(size->name, largest);
      if (answer.cost.ratio <= kClear) return Worded(answer);
    }
    return std::nullopt;
  }

  const Run& run_;
  const Question& question_;
};

// A case that the question needs and that was not selected, if the other side was measured.
std::optional<std::string> MissingSide(const Run& run, const Question& question) {
  if (question.subject.empty() || question.against.empty() || question.kind == Question::kFigure)
    return std::nullopt;
  const LabelledCases subject =
      question.kind == Question::kLockStep ? LabelledCases{question.subject[0]} : question.subject;
  const auto selected = [&](const LabelledCase& one) { return run.Find(one.name) != nullptr; };
  const auto measured = [&](const LabelledCase& one) { return run.Measured(one.name) != nullptr; };
  if (std::ranges::any_of(question.subject, measured) &&
      std::ranges::none_of(question.against, selected))
    return question.against[0].name;
  if (std::ranges::any_of(question.against, measured) && std::ranges::none_of(subject, selected))
    return subject[0].name;
  return std::nullopt;
}

std::vector<std::string> StatementTexts(const Run& run, bool findings) {
  std::vector<std::string> texts;
  for (const Statement& statement : StatementsOf(run)) {
    if ((statement.kind == Statement::kFinding) == findings) texts.push_back(statement.text);
  }
  return texts;
}

}  // namespace

std::vector<Answer> Answers(const Run& run) {
  std::vector<Answer> answers;
  for (const Question& question : run.report_spec.questions) {
    if (const auto answer = Answerer(run, question).Compare()) answers.push_back(*answer);
  }
  return answers;
}

std::vector<Statement> StatementsOf(const Run& run) {
  std::vector<Statement> statements;
  for (const Question& question : run.report_spec.questions) {
    const Answerer answerer(run, question);
    Statement statement{Statement::kFinding, question.asks,
                        question.topic.empty() ? "Findings" : question.topic};
    if (question.recorded && !question.recorded->text.empty()) {
      statement.text = question.recorded->text;
      if (question.kind == Question::kFigure) statement.figure_of = question.recorded->subject;
    } else if (const auto answer = answerer.Compare()) {
      if (answer->verdict == Verdict::kOpen) statement.kind = Statement::kOpen;
      statement.text = answer->text;
    } else if (const auto figure = answerer.Figure()) {
      statement.text = *figure;
      statement.figure_of = answerer.Subject();
    } else if (const auto missing = MissingSide(run, question);
               missing && run.complete && run.soaks.empty()) {
      statement.kind = Statement::kLacksCase;
      statement.lacking = *missing;
      statement.text = Format("{} To answer it, add the case {}.", question.asks, *missing);
    } else {
      continue;
    }
    statement.headline = question.headline != Question::kNoHeadline;
    for (const LabelledCases* side : {&question.subject, &question.against}) {
      for (const LabelledCase& mention : *side) {
        if (run.Measured(mention.name) != nullptr) statement.cases.push_back(mention.name);
      }
    }
    statements.push_back(std::move(statement));
  }
  return statements;
}

std::vector<std::string> Findings(const Run& run) { return StatementTexts(run, true); }

std::vector<std::string> OpenQuestions(const Run& run) { return StatementTexts(run, false); }

std::optional<std::string> AnswerText(const Run& run, const Question& question) {
  const Answerer answerer(run, question);
  const auto answer = answerer.Compare();
  return answer ? answer->text : answerer.Figure();
}

std::optional<uint32_t> MeasuredLockStepWidth(const Run& run) {
  for (const Question& question : run.report_spec.questions) {
    const Answerer answerer(run, question);
    if (question.kind == Question::kLockStep && answerer.Compare()) return answerer.Width();
  }
  return std::nullopt;
}

}  // namespace malibench

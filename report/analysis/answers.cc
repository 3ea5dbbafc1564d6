#include "report/analysis/answers.h"

#include <cmath>

#include "base/format.h"
#include "report/analysis/wording.h"

namespace malibench {

namespace {

class Analyst {
 public:
  Analyst(const Run& run, const Question& question) : run_(run), question_(question) {}

  std::optional<Answer> Ask() const {
    switch (question_.kind) {
      case Question::kRatio:
        return Ratio();
      case Question::kFigure:
        return Figure();
      case Question::kExtremes:
        return Extremes();
      case Question::kLockStep:
        return LockStep();
      case Question::kCacheEdge:
        break;
    }
    return CacheEdge();
  }

 private:
  Answer Weigh(const std::string& subject, const std::string& against) const {
    constexpr double kAlike = 0.03;
    constexpr double kQuiet = 0.08;
    Answer answer{question_.asks, subject, against};
    const Measurement* a = run_.Measured(subject);
    const Measurement* b = run_.Measured(against);
    if (a == nullptr || b == nullptr || a->throttled || b->throttled) return answer;
    answer.ratio = CostRatio(*a, *b);
    const double noise = a->Spread() + b->Spread();
    if (std::abs(std::log(answer.ratio)) > kAlike + noise) {
      answer.verdict = answer.ratio > 1 ? Answer::kSlower : Answer::kFaster;
    } else if (noise < kQuiet) {
      answer.verdict = Answer::kSame;
    }
    return answer;
  }

  Answer Worded(Answer answer) const {
    answer.text = Sentence(run_, question_, answer);
    return answer;
  }

  // The name of the cheapest that was measured, or nothing.
  std::string Cheapest(const Mentions& side) const {
    std::string best;
    for (const Mention& mention : side) {
      const Measurement* measured = run_.Measured(mention.name);
      if (measured != nullptr && (best.empty() || CostRatio(*measured, *run_.Measured(best)) < 1))
        best = mention.name;
    }
    return best;
  }

  std::optional<Answer> Ratio() const {
    const Answer answer = Weigh(Cheapest(question_.subject), Cheapest(question_.against));
    if (answer.subject.empty() || answer.against.empty()) return std::nullopt;
    return answer.verdict == Answer::kOpen ? answer : Worded(answer);
  }

  std::optional<Answer> Figure() const {
    const std::string subject = Cheapest(question_.subject);
    if (subject.empty() || run_.Measured(subject)->throttled) return std::nullopt;
    return Worded(Weigh(subject, Cheapest(question_.against)));
  }

  std::optional<Answer> Extremes() const {
    const std::string best = Cheapest(question_.subject);
    std::string worst = best;
    for (const Mention& mention : question_.subject) {
      if (Weigh(mention.name, worst).verdict == Answer::kSlower) worst = mention.name;
    }
    if (worst == best) return std::nullopt;
    const Answer answer = Weigh(worst, best);
    return answer.verdict == Answer::kOpen ? answer : Worded(answer);
  }

  // Divergent below some run length and not from there on; every step up to it must be clear.
  std::optional<Answer> LockStep() const {
    constexpr double kDivergent = 1.3;
    constexpr double kFree = 1.15;
    const Mentions& runs = question_.subject;
    const std::string uniform = Cheapest(question_.against);
    const auto penalty = [&](size_t step) -> std::optional<double> {
      const Answer answer = step < runs.size() ? Weigh(runs[step].name, uniform) : Answer{};
      return answer.verdict == Answer::kOpen ? std::nullopt : std::optional(answer.ratio);
    };
    size_t step = 0;
    while (step < 31 && penalty(step) > kDivergent) ++step;
    if (penalty(step).value_or(kDivergent) > kFree || penalty(step + 1) > kFree)
      return std::nullopt;
    const uint32_t width = 1U << step;
    Answer answer = Weigh(runs[0].name, uniform);
    answer.text =
        width == 1
            ? "Divergence is free: a branch that splits neighbours costs no more than a uniform one"
            : Format("Work-items run in lock-step groups of {}; a branch that splits one costs {}",
                     width, FormatRatio(answer.ratio));
    if (const auto documented = run_.device.lock_step_width; documented && *documented != width) {
      answer.text += Format(", though the documented width is {}", *documented);
    }
    answer.text += ".";
    return answer;
  }

  // The size beyond which the rate never again stands clear of that of the largest array.
  std::optional<Answer> CacheEdge() const {
    std::string largest;
    for (auto size = question_.subject.rbegin(); size != question_.subject.rend(); ++size) {
      if (run_.Measured(size->name) == nullptr) continue;
      if (largest.empty()) largest = size->name;
      const Answer answer = Weigh(size->name, largest);
      if (answer.verdict == Answer::kFaster && answer.ratio <= 1 / 1.5) return Worded(answer);
    }
    return std::nullopt;
  }

  const Run& run_;
  const Question& question_;
};

}  // namespace

std::vector<Answer> Answers(const Run& run) {
  std::vector<Answer> answers;
  for (const Question& question : run.inquiry.questions) {
    if (const auto answer = Analyst(run, question).Ask()) answers.push_back(*answer);
  }
  return answers;
}

std::vector<std::string> Findings(const Run& run) {
  std::vector<std::string> lines;
  for (const Answer& answer : Answers(run)) {
    if (!answer.text.empty()) lines.push_back(answer.text);
  }
  return lines;
}

}  // namespace malibench

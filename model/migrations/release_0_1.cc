#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "model/migrations/migrations.h"
#include "model/migrations/model_files.h"

namespace malibench {
namespace {

// Spatter's patterns and --domain made cases of their own, which no fixed list can name.
void AddOwnCase(ReportSpec& report_spec, const CaseId& id) {
  const auto add_to_chart = [&](std::string_view title) {
    LabelledCases& points = FindBy(report_spec.charts, title, &Chart::title)->points;
    if (!Has(points, id.Lineage(), &LabelledCase::name)) points.emplace_back(id.Label(), id);
  };
  if (id.family() == "domain") add_to_chart("Parts of an array");
  if (id.family() != "spatter") return;
  add_to_chart("Spatter patterns");
  FindBy(report_spec.questions, Question::kExtremes, &Question::kind)
      ->subject.emplace_back(id.name(), id);
}

// That release's rule, which had nothing but medians and noise to go by.
void JudgeByMedians(const Measurement& subject, const Measurement& against, Answer& answer) {
  constexpr double kAlike = 0.03;
  constexpr double kQuiet = 0.08;
  answer.cost.ratio = CostRatio(subject, against);
  if (subject.throttled || against.throttled) return;
  const double noise = subject.Spread() + against.Spread();
  answer.cost.margin = std::min(Estimate::kUnbounded, std::exp(kAlike + noise));
  if (std::abs(std::log(answer.cost.ratio)) > kAlike + noise) {
    answer.verdict = answer.cost.ratio > 1 ? Verdict::kSlower : Verdict::kFaster;
  } else if (noise < kQuiet) {
    answer.verdict = Verdict::kSame;
  }
}

const Json& QuestionsOfRelease01() {
  static const Json kListed = ParseJson(ModelFile("release_0_1.json"));
  return kListed;
}

Answer RecordedAnswer(const Run& run, const Question& question) {
  Answer answer{question.asks};
  for (const auto& [side, name] :
       {std::pair(&question.subject, &answer.subject), {&question.against, &answer.against}}) {
    for (const LabelledCase& mention : *side) {
      if (name->empty() && run.Measured(mention.name) != nullptr) *name = mention.name;
    }
  }
  if (answer.subject.empty()) return answer;
  if (!answer.against.empty())
    JudgeByMedians(*run.Measured(answer.subject), *run.Measured(answer.against), answer);
  // The file lists its findings without their questions, so each is told by some of its words.
  for (const Json& listed : QuestionsOfRelease01()["questions"]) {
    if (listed["asks"] != question.asks) continue;
    for (const std::string& words : listed["finding_has"].get<std::vector<std::string>>()) {
      for (const std::string& finding : run.findings) {
        if (Contains(finding, words)) answer.text = finding;
      }
    }
  }
  // That release answered it only from all the lengths of run together, so one pair cannot.
  if (question.kind == Question::kLockStep && answer.text.empty()) answer.verdict = Verdict::kOpen;
  return answer;
}

}  // namespace

void UpgradeRunOfRelease01(const Json& own, Run& run) {
  if (own.contains("inquiry")) {
    // Release 0.2 marks these questions when it resumes such a run.
    for (const Json& saved : own["inquiry"].value("questions", Json::array())) {
      Question* question =
          FindBy(run.report_spec.questions, saved.value("asks", ""), &Question::asks);
      if (question != nullptr && saved.value("timed_apart", false))
        question->recorded = RecordedAnswer(run, *question);
    }
    return;
  }
  static const auto kSpec = QuestionsOfRelease01().get<ReportSpec>();
  run.report_spec = kSpec;
  std::vector<CaseId> cases;
  for (Outcome& outcome : run.outcomes) {
    cases.push_back(outcome.id);
    AddOwnCase(run.report_spec, outcome.id);
    if (auto* measured = std::get_if<Measurement>(&outcome.result))
      measured->work.transfer = outcome.id.family() == "transfer";
  }
  for (Question& question : run.report_spec.questions)
    question.recorded = RecordedAnswer(run, question);
  run.report_spec.Narrow(cases);
}

}  // namespace malibench

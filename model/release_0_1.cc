#include "model/release_0_1.h"

#include "base/json.h"
#include "base/text.h"
#include "model/model_files.h"

namespace malibench {

namespace {

// Spatter's patterns and --domain made cases of their own, which no fixed list can name.
void AddOwnCase(Inquiry& inquiry, const CaseId& id) {
  const auto add_to_chart = [&](std::string_view title) {
    Mentions& points = std::ranges::find(inquiry.charts, title, &Chart::title)->points;
    if (std::ranges::find(points, id.Lineage(), &Mention::name) == points.end())
      points.emplace_back(id.Label(), id);
  };
  if (id.family() == "domain") add_to_chart("Parts of an array");
  if (id.family() != "spatter") return;
  add_to_chart("Spatter patterns");
  std::ranges::find(inquiry.questions, Question::kExtremes, &Question::kind)
      ->subject.emplace_back(id.name(), id);
}

}  // namespace

CaseId ParseCaseName(const std::string& name) {
  std::vector<std::string> parts = Split(name, '/');
  uint32_t revision = 1;
  if (parts.size() > 1 && parts.back().starts_with("rev:")) {
    revision = static_cast<uint32_t>(ParseCount(parts.back().substr(4)).value_or(1));
    parts.pop_back();
  }
  std::vector<Coordinate> axes;
  for (; parts.size() > 1 && Contains(parts.back(), ":"); parts.pop_back()) {
    const size_t colon = parts.back().find(':');
    axes.emplace_back(parts.back().substr(0, colon), parts.back().substr(colon + 1));
  }
  std::ranges::reverse(axes);
  const CaseId id(parts[0], Join({parts.begin() + 1, parts.end()}, "/"), axes, revision);
  // An edited name may follow no rule, and must still come out as it went in.
  return id.name() == name ? id : CaseId(name, "");
}

void CompleteRunOfRelease01(Run& run) {
  static const auto kInquiry = ParseJson(ModelFile("release_0_1.json")).get<Inquiry>();
  run.inquiry = kInquiry;
  for (Question& question : run.inquiry.questions) question.timed_apart = true;
  std::vector<CaseId> cases;
  for (Outcome& outcome : run.outcomes) {
    cases.push_back(outcome.id);
    AddOwnCase(run.inquiry, outcome.id);
    if (auto* measurement = std::get_if<Measurement>(&outcome.result)) {
      measurement->transfer = outcome.id.family() == "transfer";
      measurement->tuned = run.settings.tune && !measurement->trials.empty();
    }
  }
  run.inquiry.Narrow(cases);
}

}  // namespace malibench

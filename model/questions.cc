#include "model/questions.h"

#include <array>
#include <map>
#include <set>

#include "base/json.h"

namespace malibench {

NLOHMANN_JSON_SERIALIZE_ENUM(Question::Kind, {{Question::kRatio, "ratio"},
                                              {Question::kFigure, "figure"},
                                              {Question::kExtremes, "extremes"},
                                              {Question::kLockStep, "lock-step"},
                                              {Question::kCacheEdge, "cache-edge"},
                                              {Question::kTuningGain, "tuning-gain"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Question::Headline, {{Question::kNoHeadline, ""},
                                                  {Question::kGatherCost, "gather"},
                                                  {Question::kScatterCost, "scatter"},
                                                  {Question::kDivergenceCost, "divergence"},
                                                  {Question::kLaunchTime, "launch"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Chart::Quantity, {{Chart::kRate, "rate"},
                                               {Chart::kTime, "time"},
                                               {Chart::kSlowdown, "slowdown"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Chart::Place, {{Chart::kMore, "more"},
                                            {Chart::kHeadline, "headline"},
                                            {Chart::kTile, "tile"}})

MALIBENCH_JSON_FIELDS(Mention, words, name);
MALIBENCH_JSON_FIELDS(Question, asks, topic, subject, against, kind, says, if_faster, if_slower,
                      if_same, by_time, timed_apart, needs_every_core, in_portrait, headline);
MALIBENCH_JSON_FIELDS(Pairing, subject, against, asked, by_time);
MALIBENCH_JSON_FIELDS(Chart, title, caption, points, quantity, against, along, place);
MALIBENCH_JSON_FIELDS(Inquiry, questions, charts, yardstick, traits, limits, excluded);

void to_json(Json& json, const Answer& self) {
  constexpr std::array kVerdicts = {"open", "faster", "slower", "same"};
  json = {{"question", self.question}, {"subject", self.subject},
          {"against", self.against},   {"verdict", kVerdicts.at(static_cast<size_t>(self.verdict))},
          {"ratio", self.cost.ratio},  {"interval", {self.cost.Low(), self.cost.High()}},
          {"text", self.text}};
}

namespace {

void AddMissing(Mentions& mentions, const Mentions& more) {
  std::set<std::string> names;
  for (const Mention& mention : mentions) names.insert(mention.name);
  for (const Mention& mention : more) {
    if (!names.contains(mention.name)) mentions.push_back(mention);
  }
}

template <typename Item>
void AbsorbItems(std::vector<Item>& items, const std::vector<Item>& newer, std::string Item::* key,
                 Mentions Item::* cases) {
  for (Item item : newer) {
    const auto known = std::ranges::find(items, item.*key, key);
    if (known == items.end()) {
      items.push_back(std::move(item));
    } else {
      AddMissing(item.*cases, (*known).*cases);
      *known = std::move(item);
    }
  }
}

}  // namespace

std::vector<Pairing> Inquiry::Pairings() const {
  std::vector<Pairing> pairings;
  for (const Question& question : questions) {
    if (question.kind == Question::kFigure) continue;
    for (const Mention& subject : question.subject) {
      for (const Mention& against : question.against)
        pairings.push_back({subject.name, against.name, true, question.by_time});
    }
  }
  return pairings;
}

uint32_t Inquiry::Comparisons() const {
  size_t count = 0;
  for (const Question& question : questions) {
    if (question.kind != Question::kFigure)
      count += question.subject.size() * std::max<size_t>(1, question.against.size());
  }
  return static_cast<uint32_t>(count);
}

void Inquiry::Absorb(const Inquiry& newer) {
  AbsorbItems(questions, newer.questions, &Question::asks, &Question::subject);
  AbsorbItems(charts, newer.charts, &Chart::title, &Chart::points);
  for (const Trait& trait : newer.traits) {
    const auto known = std::ranges::find_if(
        traits, [&](const Trait& own) { return own.kind == trait.kind && own.of == trait.of; });
    if (known == traits.end()) {
      traits.push_back(trait);
    } else {
      *known = trait;
    }
  }
}

void Inquiry::Narrow(const std::vector<CaseId>& cases) {
  std::map<std::string, std::string> names;
  for (const CaseId& id : cases) names[id.Lineage()] = id.name();
  const auto find = [&](std::string& name) {
    const auto found = names.find(name);
    if (found != names.end()) name = found->second;
    return found != names.end();
  };
  const auto count = [&](auto& mentions) {
    size_t found = 0;
    for (auto& mention : mentions) found += find(mention.name) ? 1 : 0;
    return found;
  };
  Inquiry narrowed{.yardstick = yardstick};
  find(narrowed.yardstick);
  for (Question& question : questions) {
    if (count(question.subject) + count(question.against) > 0)
      narrowed.questions.push_back(question);
  }
  for (Chart& chart : charts) {
    if (count(chart.points) > 0) narrowed.charts.push_back(chart);
  }
  for (Trait& trait : traits) {
    if (count(trait.points) > 0) narrowed.traits.push_back(trait);
  }
  *this = std::move(narrowed);
}

}  // namespace malibench

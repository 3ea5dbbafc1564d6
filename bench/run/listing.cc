#include "bench/run/listing.h"

#include <algorithm>
#include <map>

#include "kernels/catalogue.h"

namespace malibench {

Json ListCases(const Selection& selection) {
  Json list = Json::array();
  for (const Case& known : Select(selection)) {
    Json entry = {{"name", known.name()},
                  {"family", known.id.family()},
                  {"preset", known.preset == Preset::kQuick ? "quick" : "full"}};
    if (known.check.empty()) entry["shapes"] = known.space.AllWithExtras().size();
    if (!known.baseline.name().empty()) entry["baseline"] = known.baseline.name();
    if (known.describe) known.describe(entry);
    list.push_back(entry);
  }
  return list;
}

Json ListQuestions(Selection selection) {
  if (selection == Selection()) selection.preset = "full";
  std::map<std::string, std::string> revised;
  for (const Case& known : Catalogue()) revised[known.id.Lineage()] = known.name();
  Json list = Json::array();
  for (const Question& question : InquiryFor(selection).questions) {
    std::vector<std::string> cases;
    for (const Mentions& side : {question.subject, question.against}) {
      for (const Mention& mention : side) {
        const std::string name = revised.try_emplace(mention.name, mention.name).first->second;
        if (std::ranges::find(cases, name) == cases.end()) cases.push_back(name);
      }
    }
    list.push_back({{"question", question.asks}, {"cases", cases}});
  }
  return list;
}

std::vector<std::string> CaseNames(const Selection& selection) {
  std::vector<std::string> names;
  for (const Case& known : Select({.preset = "full",
                                   .suite = selection.suite,
                                   .domain = selection.domain,
                                   .manifest = selection.manifest}))
    names.push_back(known.name());
  return names;
}

std::vector<std::string> CaseNames(const Run& run) {
  std::vector<std::string> names = CaseNames(Selection());
  for (const Outcome& outcome : run.outcomes) names.push_back(outcome.name());
  return names;
}

void RestoreListedOrder(Run& run) {
  if (std::ranges::all_of(run.outcomes, &Outcome::measured)) return;
  const Selection& chosen = run.settings.selection;
  Cases listed;
  try {
    listed = Select({.preset = "full", .suite = chosen.suite, .domain = chosen.domain});
  } catch (const InputError&) {
    return;  // Another release took a suite that this one refuses. The file's order will do.
  }
  std::map<std::string, size_t> places;
  for (const Case& known : listed) places.emplace(known.id.Lineage(), places.size());
  for (const Outcome& outcome : run.outcomes) places.emplace(outcome.id.Lineage(), places.size());
  std::ranges::stable_sort(run.outcomes, {},
                           [&](const Outcome& outcome) { return places.at(outcome.id.Lineage()); });
}

}  // namespace malibench

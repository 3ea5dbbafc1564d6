#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "base/units.h"
#include "report/html/page_parts.h"
#include "report/text/summary.h"
#include "report/text/tuning.h"

namespace malibench {
namespace {

void AddUnder(Json& sections, const std::string& heading, const Json& line) {
  for (Json& section : sections) {
    if (section["heading"] == heading) return section["lines"].push_back(line);
  }
  sections.push_back({{"heading", heading}, {"lines", Json::array({line})}});
}

// Those that no one case's history holds.
Json ProblemsJson(const ShownDevice& device) {
  Json problems = Json::array();
  for (const SourceRun& source : device.latest.sources()) {
    if (!source.of_latest_driver) break;
    for (const std::string& text :
         Problems({.complete = source.run->complete, .stopped = source.run->stopped}))
      problems.push_back(SourcedText(text, source));
  }
  for (const auto& [source, outcome] : device.latest.Tunings()) {
    const Section wrong = WrongConfigurations(*outcome);
    if (source->run->Expected().Lists(outcome->id) || wrong.lines.empty() ||
        outcome->measured() == nullptr)
      continue;
    problems.push_back(
        SourcedText(Format("The tuning of {} found {}", outcome->name(), wrong.heading), *source));
  }
  for (const SourceRun& source : device.latest.sources()) {
    std::vector<std::string> throttled;
    for (const ChosenOutcome& chosen : device.latest.outcomes()) {
      const Measurement* measured = chosen.outcome->measured();
      if (chosen.source == &source && measured != nullptr && measured->throttled)
        throttled.push_back(chosen.outcome->name());
    }
    if (!throttled.empty())
      problems.push_back(SourcedText("Measured while throttled: " + Join(throttled, ", "), source));
  }
  return problems;
}

}  // namespace

Json SourcedText(const std::string& text, const SourceRun& source) {
  return {{"text", text}, {"run", source.number}};
}

std::vector<std::string> LaterWarnings(const ShownDevice& device, const SourceRun& source,
                                       const std::vector<std::string>& names) {
  std::vector<std::string> lines;
  for (const std::string& name : names) {
    if (const ChosenOutcome* later = device.latest.Withdrawal(source, name)) {
      lines.push_back(Format("This may no longer hold. In run {}, {} has no time: {}.",
                             later->source->number + 1, name,
                             StatusWords(later->outcome->not_measured()->status)));
      continue;
    }
    const ChosenOutcome* chosen = device.latest.Find(name);
    if (chosen == nullptr || chosen->source->number <= source.number) continue;
    const auto before = source.run->InputFiles(name);
    const auto after = chosen->source->run->InputFiles(name);
    if (!before.empty() && !after.empty() &&
        !std::ranges::equal(before, after, {}, &InputFile::hash, &InputFile::hash)) {
      lines.push_back(Format("This may no longer hold. The files of {} had changed by run {}.",
                             name, chosen->source->number + 1));
    }
  }
  return lines;
}

Json TuningJson(const ShownDevice& device, const ChosenOutcome& tuning) {
  const Outcome& outcome = *tuning.outcome;
  Document document = DescribeTuning(*tuning.source->run, outcome);
  Json sections = Json::array();
  if (document.empty()) return sections;
  const Measurement* measured = outcome.measured();
  const auto size = measured != nullptr ? measured->work.size : std::nullopt;
  document[0].heading = "Tuning of " + outcome.name() + (size ? " at " + FormatBytes(*size) : "");
  if (measured == nullptr) document[0].lines = {"No configuration has a time."};
  const std::vector<std::string> warnings = LaterWarnings(device, *tuning.source, {outcome.name()});
  document[0].lines.insert(document[0].lines.begin(), warnings.begin(), warnings.end());
  const std::string wrong = WrongConfigurations(outcome).heading;
  for (const Section& section : document) {
    const ShownTable table = TableOf(section);
    if (section.lines.empty() && table.rows.empty()) continue;
    sections.push_back({{"heading", section.heading},
                        {"part", !sections.empty()},
                        {"fault", section.heading == wrong},
                        {"lines", Json::array()}});
    if (!table.rows.empty())
      sections.back()["table"] = {{"alignedRight", table.aligned_right}, {"rows", table.rows}};
    for (const std::string& line : section.lines)
      sections.back()["lines"].push_back(SourcedText(line, *tuning.source));
  }
  return sections;
}

void AddFindings(const ShownDevice& device, Json& json) {
  Json own = Json::array();
  Json built_in = Json::array();
  Json open = Json::array();
  const Json& on_card = json["portrait"]["answers"];
  for (const auto& [source, statement] : device.statements) {
    const Json line = SourcedText(statement.text, *source);
    if (std::find(on_card.begin(), on_card.end(), line) != on_card.end()) continue;
    if (statement.kind != Statement::kFinding) {
      open.push_back(line);
    } else if (source->run->Find(statement.cases.at(0))->id.family() == kUserFamily) {
      AddUnder(own, "Your kernels, without tuning", line);
    } else {
      const std::string size = SizeSettingText(source->stamp.size);
      AddUnder(built_in,
               source->of_usual_size ? statement.topic
                                     : Format("{} ({})", statement.topic,
                                              size.empty() ? "at the default size" : size),
               line);
    }
  }
  for (const ChosenOutcome& tuning : device.latest.Tunings()) {
    if (!tuning.source->of_latest_driver) continue;
    for (const Json& section : TuningJson(device, tuning))
      (tuning.outcome->search->IsOfShapes() ? built_in : own).push_back(section);
  }
  for (const Json& soak : json["soaks"]) {
    if (soak["current"] == true)
      AddUnder(own, "Without rest", {{"text", soak["text"]}, {"run", soak["run"]}});
  }
  for (const Json& section : built_in) own.push_back(section);
  json.update({{"findings", own}, {"open", open}, {"problems", ProblemsJson(device)}});
}

}  // namespace malibench

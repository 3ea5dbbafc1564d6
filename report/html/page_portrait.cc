#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "base/units.h"
#include "report/html/page_parts.h"
#include "report/portrait/portrait.h"
#include "report/text/card.h"

namespace malibench {
namespace {

// A line for each trait of the kind that has more than one point.
Json TraitLines(const Run& run, Trait::Kind kind) {
  Json lines = Json::array();
  for (const Trait& trait : run.report_spec.traits) {
    if (trait.kind != kind) continue;
    Json points = Json::array();
    for (const auto& [at, value] : CurveOf(run, trait)) {
      if (at == 0) continue;
      const auto x = static_cast<double>(at);
      if (kind == Trait::kPeak) {
        points.push_back(
            PlotPoint(x, value / 1e9, Format("width {}: {}", at, FormatOperationRate(value))));
      } else if (kind == Trait::kReadRate) {
        points.push_back(PlotPoint(x, value / 1e9, FormatBytes(at) + ": " + FormatRate(value)));
      } else {
        points.push_back(PlotPoint(x, value, FormatBytes(at) + ": " + FormatTime(value)));
      }
    }
    if (points.size() > 1)
      lines.push_back(PlotLine(trait.of.empty() ? "measured" : trait.of, "curve", points));
  }
  return lines;
}

Json LevelMarks(const Portrait& portrait) {
  Json marks = Json::array();
  for (const CacheLevel& level : portrait.caches) {
    marks.push_back({{"x", level.bytes}, {"text", FormatBytes(level.bytes)}});
  }
  return marks;
}

// Each plot is of one run: the card's if that has it, so that the two agree.
void AddCurves(const LatestResults& latest, const SourceRun* card_from, Json& plots) {
  const auto add = [&](Trait::Kind kind, Plot plot, bool with_levels) {
    const auto extent = [&](const SourceRun& source) {
      size_t points = 0;
      for (const Json& line : TraitLines(*source.run, kind)) points += line["points"].size();
      return points;
    };
    const SourceRun* source =
        card_from != nullptr && extent(*card_from) > 0 ? card_from : latest.Fullest(extent);
    if (source == nullptr) return;
    plot.lines = TraitLines(*source->run, kind);
    if (with_levels) plot.marks = LevelMarks(DrawPortrait(*source->run).value_or(Portrait()));
    if (!plot.marks.empty()) plot.caption += " A dashed line is the end of a plateau of latency.";
    plots.push_back(plot.AsJson(*source));
  };
  add(Trait::kLatency,
      {"Latency", "Each load waits for the one before.", "footprint", true, "ns a load"}, true);
  add(Trait::kReadRate,
      {"Re-reading", "The same bytes, read again and again in one launch. Higher is better.",
       "footprint", true, "GB/s"},
      true);
  add(Trait::kPeak,
      {"Arithmetic by vector width", "A multiply-add counts as two. Higher is better.",
       "elements in a vector", false, "Gop/s"},
      false);
  add(Trait::kLine,
      {"Line size", "The time steps up where the second load of a pair misses too.",
       "distance between the two loads", true, "ns a load"},
      false);
}

// An answer that another run gives later is among the findings instead.
Json CardAnswers(const ShownDevice& device, const SourceRun& source, const Card& card) {
  std::vector<std::string> lines =
      LaterWarnings(device, source, Mapped(source.run->outcomes, &Outcome::name));
  Append(lines, card.answers);
  for (const Statement& own : StatementsOf(*source.run)) {
    const auto is_chosen = [&](const ChosenStatement& chosen) {
      return chosen.source == &source && chosen.statement.question == own.question;
    };
    if (std::ranges::none_of(device.statements, is_chosen)) std::erase(lines, own.text);
  }
  return Mapped(lines, [&](const std::string& line) { return SourcedText(line, source); });
}

}  // namespace

Json PortraitJson(const ShownDevice& device) {
  const SourceRun* source = device.latest.Fullest([](const SourceRun& one) {
    return one.stamp.kind == RunKind::kTuning ? 0 : CardOf(*one.run).facts.size();
  });
  Json json = {{"facts", Json::array()}, {"answers", Json::array()}};
  if (source != nullptr) {
    const Card card = CardOf(*source->run);
    for (const Card::Fact& fact : card.facts)
      json["facts"].push_back(Json::array({fact.label, fact.text}));
    json.update({{"run", source->number}, {"answers", CardAnswers(device, *source, card)}});
  }
  json["plots"] = Rooflines(device.latest, source);
  AddCurves(device.latest, source, json["plots"]);
  return json;
}

}  // namespace malibench

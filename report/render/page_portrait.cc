#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "report/analysis/portrait.h"
#include "report/analysis/roofline.h"
#include "report/render/card.h"
#include "report/render/page_parts.h"

namespace malibench {
namespace {

Json PlotPoint(double x, double y, const std::string& text) {
  return {{"x", x}, {"y", y}, {"text", text}};
}

Json PlotLine(const std::string& label, const char* style, const Json& points) {
  return {{"label", label}, {"style", style}, {"points", points}};
}

// A line for each trait of the kind that has more than one point.
Json TraitLines(const Run& run, Trait::Kind kind) {
  Json lines = Json::array();
  for (const Trait& trait : run.inquiry.traits) {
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
    marks.push_back({{"x", level.bytes},
                     {"text", Format("cache {}: {}", marks.size() + 1, FormatBytes(level.bytes))}});
  }
  return marks;
}

Json RooflineLines(const Portrait& portrait) {
  Json lines = Json::array();
  const double memory = portrait.bytes_per_second.value_or(0);
  double least = 0.25;
  double most = 4;
  for (const Peak& peak : portrait.peaks) {
    const double ridge = portrait.Ridge(peak.type).value_or(1);
    least = std::min(least, ridge / 4);
    most = std::max(most, 4 * ridge);
  }
  for (const Placement& kernel : portrait.kernels) {
    least = std::min(least, kernel.intensity / 2);
    most = std::max(most, 2 * kernel.intensity);
  }
  least = std::exp2(std::floor(std::log2(least)));
  most = std::exp2(std::ceil(std::log2(most)));
  for (const Peak& peak : portrait.peaks) {
    const auto ridge = portrait.Ridge(peak.type);
    if (!ridge) continue;
    const double rate = *ridge * memory;
    lines.push_back(
        PlotLine(peak.type, "limit",
                 {PlotPoint(least, least * memory / 1e9, "the memory's " + FormatRate(memory)),
                  PlotPoint(*ridge, rate / 1e9, FormatFigure(*ridge) + " operations for each byte"),
                  PlotPoint(most, rate / 1e9, FormatOperationRate(rate))}));
  }
  if (lines.empty()) return lines;
  for (const Placement& kernel : portrait.kernels) {
    const std::string text =
        Format("{} at {} operations for each byte",
               FormatOperationRate(kernel.operations_per_second), FormatFigure(kernel.intensity));
    lines.push_back(PlotLine(
        kernel.name, "spot",
        Json::array({PlotPoint(kernel.intensity, kernel.operations_per_second / 1e9, text)})));
  }
  return lines;
}

bool SameLimits(const Portrait& a, const Portrait& b) {
  return a.bytes_per_second == b.bytes_per_second &&
         std::ranges::equal(a.peaks, b.peaks, {}, &Peak::operations_per_second,
                            &Peak::operations_per_second);
}

// `others` have the limits of other runs, each with one of the user's kernels.
Json PortraitPlots(const Run& run, const Portrait& portrait, const std::vector<Portrait>& others) {
  Json plots = Json::array();
  const auto add = [&](const std::string& title, const char* caption, const char* along,
                       bool in_bytes, const char* unit, const Json& lines,
                       const Json& marks = Json::array()) {
    if (lines.empty()) return;
    plots.push_back({{"title", title},
                     {"caption", caption},
                     {"along", along},
                     {"inBytes", in_bytes},
                     {"unit", unit},
                     {"lines", lines},
                     {"marks", marks}});
  };
  add("Roofline", "No kernel that works from memory can stand above the line of its type.",
      "operations for each byte", false, "Gop/s", RooflineLines(portrait));
  for (const Portrait& own : others) {
    add("Roofline of " + own.kernels[0].name,
        "The limits are those that were timed in its own run.", "operations for each byte", false,
        "Gop/s", RooflineLines(own));
  }
  add("Latency", "Each load waits for the one before. A cache is a plateau that ends in a step.",
      "footprint", true, "ns a load", TraitLines(run, Trait::kLatency), LevelMarks(portrait));
  add("Re-reading", "The same bytes, read again and again in one launch. Higher is better.",
      "footprint", true, "GB/s", TraitLines(run, Trait::kReadRate), LevelMarks(portrait));
  add("Arithmetic by vector width", "A multiply-add counts as two. Higher is better.",
      "elements in a vector", false, "Gop/s", TraitLines(run, Trait::kPeak));
  add("Line size", "The time steps up where the second load of a pair misses too.",
      "distance between the two loads", true, "ns a load", TraitLines(run, Trait::kLine));
  return plots;
}

}  // namespace

Json PortraitJson(const ShownDevice& device) {
  const Run& run = device.picture.run;
  const Card card = CardOf(run);
  Portrait portrait = DrawPortrait(run).value_or(Portrait());
  Json facts = Json::array();
  for (const Card::Fact& fact : card.facts) facts.push_back(Json::array({fact.label, fact.text}));
  // Clocks differ from run to run, so a kernel is held only to the limits that were timed with it.
  portrait.kernels.clear();
  std::vector<Portrait> others;
  std::vector<std::string> answers;
  for (const auto& [name, own_run] : device.picture.own_runs) {
    Portrait own = DrawPortrait(*own_run).value_or(Portrait());
    const auto found = std::ranges::find(own.kernels, name, &Placement::name);
    if (found == own.kernels.end()) continue;
    const Placement kernel = std::move(*found);
    answers.push_back(PlacementText(*own_run, own, kernel));
    own.kernels.clear();
    (SameLimits(own, portrait) ? portrait : others.emplace_back(own)).kernels.push_back(kernel);
  }
  answers.insert(answers.end(), card.answers.begin(), card.answers.end());
  return {{"facts", facts}, {"answers", answers}, {"plots", PortraitPlots(run, portrait, others)}};
}

}  // namespace malibench

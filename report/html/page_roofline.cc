#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/text.h"
#include "base/units.h"
#include "report/html/page_parts.h"
#include "report/portrait/portrait.h"
#include "report/portrait/roofline.h"

namespace malibench {
namespace {

// On a logarithmic axis, lines that are this close lie on top of each other.
constexpr double kOneLine = 1.05;

bool AreOneLine(std::optional<double> a, std::optional<double> b) {
  return a && b && std::max(*a / *b, *b / *a) <= kOneLine;
}

struct PlacedKernel {
  const SourceRun* source;
  Placement placement;
  std::string text;
};

struct Roof {
  const SourceRun* source;
  Portrait limits;
  std::vector<PlacedKernel> kernels;
};

// Those that have a ridge, the highest first.
std::vector<Peak> CeilingsOf(const Portrait& limits) {
  std::vector<Peak> peaks = limits.peaks;
  std::erase_if(peaks, [&](const Peak& peak) { return !limits.Ridge(peak.type); });
  std::ranges::stable_sort(peaks, std::greater(), &Peak::operations_per_second);
  return peaks;
}

Json RoofLines(const Roof& roof) {
  const std::vector<Peak> peaks = CeilingsOf(roof.limits);
  const double memory = roof.limits.bytes_per_second.value_or(0);
  const auto ridge_of = [&](const Peak& peak) { return roof.limits.Ridge(peak.type).value_or(1); };
  const double highest = ridge_of(peaks.front());
  double least = std::min(0.25, ridge_of(peaks.back()) / 4);
  double most = 4 * std::max(1.0, highest);
  for (const PlacedKernel& kernel : roof.kernels) {
    least = std::min(least, kernel.placement.intensity / 2);
    most = std::max(most, 2 * kernel.placement.intensity);
  }
  least = std::exp2(std::floor(std::log2(least)));
  most = std::exp2(std::ceil(std::log2(most)));
  Json lines =
      Json::array({PlotLine("memory", "limit",
                            {PlotPoint(least, least * memory / 1e9, FormatRate(memory)),
                             PlotPoint(highest, highest * memory / 1e9, FormatRate(memory))})});
  for (size_t first = 0, end = 0; first < peaks.size(); first = end) {
    std::vector<std::string> types;
    std::vector<std::string> rates;
    const auto rate = peaks[first].operations_per_second;
    for (;
         end < peaks.size() && (end == first || AreOneLine(rate, peaks[end].operations_per_second));
         ++end) {
      types.push_back(peaks[end].type);
      rates.push_back(FormatOperationRate(peaks[end].operations_per_second.value_or(0)));
    }
    const double ridge = ridge_of(peaks[first]);
    const double height = rate.value_or(0) / 1e9;
    const std::string text = Join(rates, ", ");
    lines.push_back(PlotLine(
        Join(types, ", "), "limit",
        {PlotPoint(ridge, height,
                   Format("{}, from {} operations for each byte", text, FormatFigure(ridge))),
         PlotPoint(most, height, text)}));
  }
  for (const auto& [source, kernel, text] : roof.kernels) {
    const std::string place =
        Format("{} at {} operations for each byte",
               FormatOperationRate(kernel.operations_per_second), FormatFigure(kernel.intensity));
    lines.push_back(PlotLine(
        kernel.name + (source->stamp.kind == RunKind::kTuning ? ", tuned" : ""), "spot",
        Json::array({PlotPoint(kernel.intensity, kernel.operations_per_second / 1e9, place)})));
  }
  return lines;
}

Json RoofJson(const Roof& roof, bool first) {
  Plot plot{first ? "Roofline" : "Roofline of " + roof.kernels[0].placement.name,
            "No kernel that works from memory can stand above the line of its type.",
            "operations for each byte", false, "Gop/s"};
  if (!CeilingsOf(roof.limits).empty()) plot.lines = RoofLines(roof);
  if (std::ranges::any_of(roof.kernels, [&](const auto& one) { return one.source != roof.source; }))
    plot.caption += " Each kernel is judged by its own run's limits, which are within 5% of these.";
  for (const auto& [source, placement, text] : roof.kernels) {
    const bool tuned = source->stamp.kind == RunKind::kTuning;
    plot.notes.push_back(SourcedText((tuned ? "Tuned: " : "") + text, *source));
  }
  return plot.AsJson(*roof.source);
}

// Clocks differ from run to run, so a kernel is held only to the limits that were timed with it.
void PlaceKernel(const ChosenOutcome& chosen, std::vector<Roof>& roofs) {
  const Run& run = *chosen.source->run;
  if (!run.HasPlaceOnRoofline(chosen.outcome->name())) return;
  const Portrait own = DrawPortrait(run).value_or(Portrait());
  const auto kernel = std::ranges::find(own.kernels, chosen.outcome->name(), &Placement::name);
  if (kernel == own.kernels.end()) return;
  auto roof = std::ranges::find_if(roofs, [&](const Roof& one) {
    return AreOneLine(one.limits.bytes_per_second, own.bytes_per_second) &&
           AreOneLine(one.limits.PeakOf(kernel->type), own.PeakOf(kernel->type));
  });
  if (roof == roofs.end()) roof = roofs.insert(roof, {chosen.source, own});
  roof->kernels.push_back({chosen.source, *kernel, PlacementText(run, own, *kernel)});
}

}  // namespace

Json Rooflines(const LatestResults& latest, const SourceRun* card_from) {
  const auto ceilings = [](const SourceRun& source) -> size_t {
    if (!source.run->report_spec.limits.empty()) return 0;
    return CeilingsOf(DrawPortrait(*source.run).value_or(Portrait())).size();
  };
  const SourceRun* source =
      card_from != nullptr && ceilings(*card_from) > 0 ? card_from : latest.Fullest(ceilings);
  std::vector<Roof> roofs;
  if (source != nullptr) roofs.push_back({source, DrawPortrait(*source->run).value_or(Portrait())});
  for (const ChosenOutcome& chosen : latest.outcomes()) {
    if (chosen.source->stamp.kind != RunKind::kTuning) PlaceKernel(chosen, roofs);
  }
  for (const ChosenOutcome& tuning : latest.Tunings()) {
    if (tuning.outcome->search && tuning.outcome->search->finished &&
        tuning.source->of_latest_driver &&
        latest.Withdrawal(*tuning.source, tuning.outcome->name()) == nullptr)
      PlaceKernel(tuning, roofs);
  }
  Json plots = Json::array();
  for (const Roof& roof : roofs) plots.push_back(RoofJson(roof, plots.empty()));
  return plots;
}

}  // namespace malibench

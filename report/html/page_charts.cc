#include <algorithm>
#include <map>

#include "base/lists.h"
#include "base/text.h"
#include "report/answers/caveats.h"
#include "report/answers/weighing.h"
#include "report/html/page_parts.h"
#include "report/text/case_figures.h"

namespace malibench {
namespace {

// The run that has this quantity for a case, as the table gives it, or null.
const SourceRun* SourceOfQuantity(const LatestResults& latest, Chart::Quantity quantity,
                                  const std::string& name) {
  const ChosenOutcome* chosen = latest.Find(name);
  if (chosen == nullptr || chosen->outcome->measured() == nullptr ||
      chosen->source->run->IsLimit(name))
    return nullptr;
  if (quantity == Chart::kSlowdown) return latest.SlowdownSource(*chosen);
  return quantity == Chart::kTime || chosen->outcome->measured()->Rate() ? chosen->source : nullptr;
}

// In the unit of a chart's axis.
CaseFigure QuantityOf(const Run& run, Chart::Quantity quantity, const std::string& name) {
  const CaseFigures figures = FiguresOf(run, name, *run.Measured(name));
  if (quantity == Chart::kSlowdown) return figures.slowdown;
  if (quantity == Chart::kTime) return {figures.time.value.value_or(0) / 1e3, figures.time.text};
  return {figures.rate.value.value_or(0) / 1e9, figures.rate.text + " GB/s"};
}

// One for each point, or null. They are all of one --size.
Json DevicePoints(const Chart& chart, const LatestResults& latest) {
  std::vector<const SourceRun*> sources;
  const SourceRun* preferred = nullptr;
  for (const LabelledCase& point : chart.points) {
    const SourceRun* source = SourceOfQuantity(latest, chart.quantity, point.name);
    if (source != nullptr && (preferred == nullptr || source < preferred)) preferred = source;
    sources.push_back(source);
  }
  Json points = Json::array();
  for (const SourceRun* source : sources) {
    const std::string& name = chart.points[points.size()].name;
    if (source == nullptr || source->stamp.size != preferred->stamp.size) {
      points.push_back(Json());
      continue;
    }
    const CaseFigure figure = QuantityOf(*source->run, chart.quantity, name);
    points.push_back({{"name", name},
                      {"value", figure.value.value_or(0)},
                      {"text", figure.text},
                      {"remarks", Join(FigureRemarks(*source->run->Measured(name)), ", ")},
                      {"run", source->number}});
  }
  return points;
}

Json ChartJson(const Chart& chart, const ShownDevices& devices) {
  std::vector<Json> all = Mapped(
      devices, [&](const ShownDevice& device) { return DevicePoints(chart, device.latest); });
  Json labels = Json::array();
  std::vector<Json> points(devices.size(), Json::array());
  for (size_t at = 0; at < chart.points.size(); ++at) {
    if (std::ranges::all_of(all, [&](const Json& own) { return own[at].is_null(); })) continue;
    labels.push_back(chart.points[at].words);
    for (size_t i = 0; i < devices.size(); ++i) points[i].push_back(all[i][at]);
  }
  return {{"title", chart.title},
          {"caption", chart.caption},
          {"unit", chart.quantity == Chart::kRate   ? "useful GB/s"
                   : chart.quantity == Chart::kTime ? "time, µs"
                                                    : "× the time of " + chart.against},
          {"relative", chart.quantity == Chart::kSlowdown},
          {"along", chart.along},
          {"headline", chart.place == Chart::kHeadline},
          {"labels", labels},
          {"points", points}};
}

// In the order of the run that has most, each as the newest run words it.
std::vector<Chart> DeclaredCharts(const ShownDevices& devices) {
  std::vector<const SourceRun*> sources;
  for (const ShownDevice& device : devices) {
    for (const SourceRun& source : device.latest.sources()) {
      if (source.of_latest_driver) sources.push_back(&source);
    }
  }
  std::ranges::stable_sort(sources, [](const SourceRun* a, const SourceRun* b) {
    return a->stamp.IsOlderThan(b->stamp);
  });
  ReportSpec all;
  for (const SourceRun* source : sources) all.Absorb({.charts = source->run->report_spec.charts});
  std::ranges::stable_sort(sources, std::greater(), [](const SourceRun* one) {
    return one->run->report_spec.charts.size();
  });
  std::map<std::string, size_t> places;
  for (const SourceRun* source : sources) {
    for (const Chart& chart : source->run->report_spec.charts)
      places.emplace(chart.title, places.size());
  }
  std::ranges::sort(all.charts, {}, [&](const Chart& chart) { return places.at(chart.title); });
  return all.charts;
}

// A large figure reads as sure, so one that is throttled, unsteady or undecided gets no tile.
Json TileJson(const SourceRun& source, const Chart& chart) {
  constexpr double kSteady = 0.1;
  const Run& run = *source.run;
  const std::string& name = chart.points[0].name;
  const Measurement& measured = *run.Measured(name);
  if (measured.throttled) return {};
  std::string figure = QuantityOf(run, chart.quantity, name).text;
  std::vector<std::string> remarks = FigureRemarks(measured);
  if (chart.quantity == Chart::kSlowdown) {
    const auto& questions = run.report_spec.questions;
    const auto asked = std::ranges::find_if(questions, [&](const Question& question) {
      return Has(question.subject, name, &LabelledCase::name);
    });
    const Answer answer =
        Weigh(run, asked != questions.end() ? *asked : Question(), name, measured.baseline);
    if (answer.verdict == Verdict::kOpen ||
        run.SideBySide(name, measured.baseline).value_or(Contrast()).throttled)
      return {};
    if (answer.verdict == Verdict::kSame) figure = "none";
    remarks = CostRemarks(run, answer);
  } else if (measured.Spread() > kSteady ||
             (chart.quantity == Chart::kRate && measured.IsLaunchBound())) {
    return {};
  } else if (const CaseFigure share = FiguresOf(run, name, measured).share_of_peak;
             share.value && !measured.work.in_cache) {
    remarks.insert(remarks.begin(), share.text + " of peak");
  }
  if (source.stamp.size != SizeSetting()) remarks.push_back(SizeSettingText(source.stamp.size));
  return {{"name", name},
          {"figure", figure},
          {"label", chart.title},
          {"remarks", Join(remarks, ", ")},
          {"run", source.number}};
}

}  // namespace

Json Tiles(const ShownDevice& device) {
  Json tiles = Json::array();
  for (const auto& [chosen_from, outcome] : device.latest.outcomes()) {
    for (const Chart& chart : chosen_from->run->report_spec.charts) {
      if (chart.place != Chart::kTile || chart.points.empty() ||
          chart.points[0].name != outcome->name())
        continue;
      const SourceRun* source = SourceOfQuantity(device.latest, chart.quantity, outcome->name());
      const Json tile = source != nullptr ? TileJson(*source, chart) : Json();
      if (!tile.is_null()) tiles.push_back(tile);
    }
  }
  return tiles;
}

Json Charts(const ShownDevices& devices) {
  Json charts = Json::array();
  for (const Chart& chart : DeclaredCharts(devices)) {
    if (chart.place == Chart::kTile) continue;
    Json json = ChartJson(chart, devices);
    if (!json["labels"].empty()) charts.push_back(std::move(json));
  }
  return charts;
}

}  // namespace malibench

#include <algorithm>

#include "base/format.h"
#include "report/analysis/weighing.h"
#include "report/render/page_parts.h"

namespace malibench {

namespace {

std::optional<double> Plotted(const ShownDevice& device, const Chart& chart,
                              const std::string& name) {
  const Measurement* measured = device.Measured(name);
  if (measured == nullptr) return std::nullopt;
  if (chart.quantity == Chart::kTime) return measured->Time() / 1e3;
  if (chart.quantity == Chart::kRate) {
    const auto rate = measured->Rate();
    return rate ? std::optional(*rate / 1e9) : std::nullopt;
  }
  const Run& run = device.picture.run;
  return run.Measured(name) != nullptr ? run.Slowdown(*measured) : std::nullopt;
}

Json ChartJson(const Chart& chart, const ShownDevices& devices) {
  Json labels = Json::array();
  std::vector<Json> values(devices.size(), Json::array());
  for (const Mention& point : chart.points) {
    const auto has_it = [&](const ShownDevice& device) {
      return Plotted(device, chart, point.name).has_value();
    };
    if (std::ranges::none_of(devices, has_it)) continue;
    labels.push_back(point.words);
    for (size_t i = 0; i < devices.size(); ++i) {
      const auto value = Plotted(devices[i], chart, point.name);
      values[i].push_back(value ? Json(*value) : Json());
    }
  }
  return {{"title", chart.title},
          {"caption", chart.caption},
          {"unit", chart.quantity == Chart::kRate   ? "useful GB/s"
                   : chart.quantity == Chart::kTime ? "time, µs"
                                                    : "× the time of " + chart.against},
          {"along", chart.along},
          {"headline", chart.place == Chart::kHeadline},
          {"labels", labels},
          {"values", values}};
}

// A tile has no room for a caveat, so a figure that needs one gets no tile.
std::optional<std::string> DecidedFigure(const Run& run, const Chart& chart) {
  constexpr double kSteady = 0.1;
  const std::string& name = chart.points[0].name;
  const Measurement* measured = run.Measured(name);
  if (measured == nullptr || measured->throttled) return std::nullopt;
  if (chart.quantity != Chart::kSlowdown) {
    if (measured->Spread() > kSteady) return std::nullopt;
    if (chart.quantity == Chart::kTime) return FormatTime(measured->Time());
    const auto rate = measured->Rate();
    return rate && !measured->IsLaunchBound() ? std::optional(FormatRate(*rate)) : std::nullopt;
  }
  const auto& questions = run.inquiry.questions;
  const auto asked = std::ranges::find_if(questions, [&](const Question& question) {
    return std::ranges::find(question.subject, name, &Mention::name) != question.subject.end();
  });
  const Answer answer =
      Weigh(run, asked != questions.end() ? *asked : Question(), name, measured->baseline);
  const auto contrast = run.SideBySide(name, measured->baseline);
  if (answer.verdict == Verdict::kOpen || (contrast && contrast->throttled)) return std::nullopt;
  return answer.verdict == Verdict::kSame ? "none" : FormatRatio(answer.cost.ratio);
}

}  // namespace

Json Tiles(const ShownDevice& device) {
  Json tiles = Json::array();
  const Run& run = device.picture.run;
  for (const Chart& chart : run.inquiry.charts) {
    if (chart.place != Chart::kTile || chart.points.empty()) continue;
    const auto figure = DecidedFigure(run, chart);
    if (!figure) continue;
    const Measurement& measured = *run.Measured(chart.points[0].name);
    const auto peak = run.board.peak_bytes_per_second;
    std::string label = chart.title;
    if (chart.quantity == Chart::kRate && measured.in_cache) {
      label += ", in the cache";
    } else if (chart.quantity == Chart::kRate && peak) {
      label += Format(", {:.0f}% of peak", 100 * measured.Rate().value_or(0) / *peak);
    }
    tiles.push_back({{"figure", *figure}, {"label", label}});
  }
  return tiles;
}

Json Charts(const ShownDevices& devices) {
  Inquiry all;
  for (const ShownDevice& device : devices) all.Absorb(device.picture.run.inquiry);
  Json charts = Json::array();
  for (const Chart& chart : all.charts) {
    if (chart.place == Chart::kTile) continue;
    Json json = ChartJson(chart, devices);
    if (!json["labels"].empty()) charts.push_back(std::move(json));
  }
  return charts;
}

}  // namespace malibench

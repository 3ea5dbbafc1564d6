#include "base/format.h"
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

}  // namespace

Json Tiles(const ShownDevice& device) {
  Json tiles = Json::array();
  const Run& run = device.picture.run;
  for (const Chart& chart : run.inquiry.charts) {
    if (chart.place != Chart::kTile || chart.points.empty()) continue;
    const auto value = Plotted(device, chart, chart.points[0].name);
    if (!value) continue;
    const auto peak = run.board.peak_bytes_per_second;
    const bool rate = chart.quantity == Chart::kRate;
    tiles.push_back(
        {{"figure", rate                             ? FormatRate(*value * 1e9)
                    : chart.quantity == Chart::kTime ? FormatTime(*value * 1e3)
                                                     : FormatRatio(*value)},
         {"label",
          chart.title + (rate && peak ? Format(", {:.0f}% of peak", 1e11 * *value / *peak) : "")}});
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

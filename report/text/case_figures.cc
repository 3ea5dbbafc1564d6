#include "report/text/case_figures.h"

#include "base/format.h"
#include "base/units.h"
#include "report/portrait/portrait.h"

namespace malibench {

CaseFigures FiguresOf(const Run& run, const std::string& name, const Measurement& measured) {
  const auto figure = [](std::optional<double> value, const auto& format) {
    return CaseFigure{value, value ? format(*value) : ""};
  };
  const auto billions = [](double per_second) { return FormatFigure(per_second / 1e9); };
  const auto rate = measured.Rate();
  CaseFigures figures{.time = figure(measured.Time(), FormatTime),
                      .noise = figure(measured.Spread(), FormatShare),
                      .rate = figure(rate, billions),
                      .operations = figure(measured.OperationRate(), billions),
                      .latency = figure(LoadLatency(run, name, measured), FormatFigure),
                      .slowdown = figure(run.Slowdown(measured), FormatRatio),
                      .shape = measured.ranking.empty() && !measured.HasNamedParameters()
                                   ? ""
                                   : measured.ConfigText()};
  const double index_rate =
      static_cast<double>(measured.work.index_bytes.value_or(0)) / measured.Time() * 1e9;
  if (measured.work.index_bytes) figures.index_rate = figure(index_rate, billions);
  const auto peak = run.board.peak_bytes_per_second;
  if (rate && peak && !measured.work.transfer && !measured.IsLaunchBound() &&
      !measured.work.rereads) {
    const double share = (*rate + index_rate) / *peak;
    figures.share_of_peak = {share, Format("{:.0f}%", 100 * share)};
  }
  if (const auto size = measured.work.size)
    figures.size = {static_cast<double>(*size), FormatBytes(*size)};
  return figures;
}

}  // namespace malibench

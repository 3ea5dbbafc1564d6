#include "base/format.h"
#include "base/text.h"
#include "report/analysis/portrait.h"
#include "report/render/page_parts.h"

namespace malibench {

namespace {

// A number to sort by, and its text.
template <typename Number>
Json NumberCellOf(std::optional<Number> value, std::string (*format)(Number)) {
  return value ? Json{*value, format(*value)} : Json();
}

std::string RateFigure(double per_second) { return FormatFigure(per_second / 1e9); }

std::string EnergyText(const Measurement& measured, const Energy& energy) {
  const bool small = energy.joules < 1;
  std::string text =
      Format("{} {} at {} W, of which {} W is drawn when idle. The sensor covers {}.",
             FormatFigure(energy.joules * (small ? 1e3 : 1)), small ? "mJ" : "J",
             FormatFigure(energy.watts), FormatFigure(energy.idle_watts), energy.rail);
  for (const auto& [amount, unit] : {std::pair(measured.bytes, "GB"), {measured.flops, "Gop"}}) {
    if (amount > 0U && energy.joules > 0) {
      text += Format(" {} {} for each joule.",
                     RateFigure(static_cast<double>(amount.value_or(0)) / energy.joules), unit);
    }
  }
  return text;
}

// What the table has no column for, as labels and texts.
Json RowDetails(const Measurement& measured) {
  Json details = Json::array();
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) details.push_back(Json::array({label, text}));
  };
  const size_t rounds = measured.round_times.size();
  add("timing", Format("{} iterations in {} round{}, by the {}'s clock", measured.iterations,
                       rounds, rounds == 1 ? "" : "s", measured.timer));
  if (measured.bytes) add("useful bytes", FormatBytes(*measured.bytes));
  if (measured.index_bytes) add("bytes of indices", FormatBytes(*measured.index_bytes));
  if (measured.energy) add("energy", EnergyText(measured, *measured.energy));
  if (!measured.check.empty()) add("checked against", CheckedAgainst(measured.check));
  if (const auto& launch = measured.launch) {
    const auto extent = [](const std::vector<uint64_t>& sizes) {
      return Format("{}", fmt::join(sizes, " × "));
    };
    add("kernel", launch->kernel);
    add("build options", launch->build_options);
    add("global size", extent(launch->global_size));
    add("local size", extent(launch->local_size));
  }
  if (measured.gpu_mhz) add("GPU clock", Format("{:.0f} MHz", *measured.gpu_mhz));
  if (measured.memory_mhz) add("memory clock", Format("{:.0f} MHz", *measured.memory_mhz));
  if (measured.celsius) add("temperature", Format("{:.0f} °C", *measured.celsius));
  return details;
}

}  // namespace

Json TableRows(const ShownDevice& device) {
  Json rows = Json::array();
  const Run& run = device.picture.run;
  for (const Outcome* outcome : device.Outcomes()) {
    Json row = {{"name", outcome->name()}, {"run", device.picture.sources.at(outcome->name())}};
    if (const NotMeasured* missing = outcome->not_measured()) {
      row["remarks"] = Format("{}: {}", missing->StatusName(), missing->reason);
    } else {
      const Measurement& measured = *outcome->measured();
      const bool alike = run.Find(outcome->name()) != nullptr;
      std::vector<std::string> remarks = measured.warnings;
      remarks.insert(remarks.end(), measured.notes.begin(), measured.notes.end());
      if (!alike)
        remarks.emplace_back("from a run with another --size than this device's other cases");
      row.update(
          {{"time", NumberCellOf(std::optional(measured.Time()), FormatTime)},
           {"noise", NumberCellOf(std::optional(measured.Spread()), FormatShare)},
           {"rate", NumberCellOf(measured.Rate(), RateFigure)},
           {"operations", NumberCellOf(measured.OperationRate(), RateFigure)},
           {"latency", NumberCellOf(LoadLatency(run, outcome->name(), measured), FormatFigure)},
           {"slowdown", NumberCellOf(alike ? run.Slowdown(measured) : std::nullopt, FormatRatio)},
           {"baseline", measured.baseline},
           {"details", RowDetails(measured)},
           {"size", NumberCellOf(measured.size, FormatBytes)},
           {"shape", measured.ConfigText()},
           {"throttled", measured.throttled},
           {"remarks", Join(remarks, "; ")}});
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace malibench

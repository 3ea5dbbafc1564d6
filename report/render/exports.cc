#include "report/render/exports.h"

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "model/results_file.h"
#include "report/analysis/identity.h"

namespace malibench {
namespace {

std::string TextCell(const std::string& text) {
  std::string cell = OneLine(text);
  // A spreadsheet would run it as a formula.
  if (Trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",\";") == std::string::npos) return cell;
  return "\"" + Join(Split(cell, '"'), "\"\"") + "\"";
}

template <typename Number>
std::string NumberCell(std::optional<Number> number) {
  return number ? Format("{}", *number) : "";
}

std::vector<std::string> MeasuredCells(const Run& run, const Measurement& measured) {
  return {Format("{}", measured.Time()),
          NumberCell(measured.bytes),
          NumberCell(measured.Rate()),
          NumberCell(run.Slowdown(measured)),
          Format("{}", measured.Spread()),
          Format("{}", measured.round_times.size()),
          NumberCell(measured.size),
          TextCell(measured.ConfigText()),
          NumberCell(measured.gpu_mhz),
          NumberCell(measured.celsius),
          measured.throttled ? "true" : "false",
          TextCell(Join(measured.warnings, "; "))};
}

}  // namespace

std::string ExportCsv(const std::vector<std::string>& paths) {
  std::string csv =
      "date,device,driver,commit,complete,case,family,status,time_ns,bytes,bytes_per_second,"
      "slowdown,noise,rounds,array_bytes,shape,gpu_mhz,celsius,throttled,remarks\n";
  ForEachResults(paths, [&](const std::filesystem::path&, const Run& run) {
    const Json commit = run.context.value("commit", Json(""));
    const std::string start =
        Join({TextCell(run.Date()), TextCell(run.Title()), TextCell(run.driver.Title()),
              TextCell(commit.is_string() ? commit.get<std::string>() : JsonText(commit)),
              run.complete ? "true" : "false"},
             ",");
    for (const Outcome& outcome : run.outcomes) {
      const NotMeasured* missing = outcome.not_measured();
      csv +=
          Format("{},{},{},{},{}\n", start, TextCell(outcome.name()), TextCell(outcome.id.family()),
                 missing != nullptr ? missing->StatusName() : "measured",
                 missing != nullptr ? ",,,,,,,,,,," + TextCell(missing->reason)
                                    : Join(MeasuredCells(run, *outcome.measured()), ","));
    }
  });
  return csv;
}

std::string ExportRounds(const std::vector<std::string>& paths) {
  std::optional<Run> first;
  std::vector<std::string> names;
  std::map<std::string, std::vector<Json>> rounds;
  std::map<std::string, std::string> timers;
  ForEachResults(paths, [&](const std::filesystem::path& file, const Run& run) {
    if (!first) first = run;
    if (!SameDevice(*first, run)) {
      throw InputError(Format("{} is of {}, not {}. Export one device's rounds at a time.",
                              file.string(), run.Title(), first->Title()));
    }
    if (!run.complete) Warn(file.string() + " is an incomplete run");
    for (const Outcome& outcome : run.outcomes) {
      const Measurement* measured = outcome.measured();
      if (measured == nullptr) continue;
      if (timers.try_emplace(outcome.name(), measured->timer).first->second != measured->timer) {
        Warn(Format("left out the rounds of {} in {}: an earlier file has it by another timer",
                    outcome.name(), file.string()));
        continue;
      }
      if (!rounds.contains(outcome.name())) names.push_back(outcome.name());
      for (const double time : measured->round_times) {
        Json row = {{"name", outcome.name()},
                    {"run_name", outcome.name()},
                    {"run_type", "iteration"},
                    {"threads", 1},
                    {"iterations", measured->iterations / measured->round_times.size()},
                    {"real_time", time},
                    {"cpu_time", time},
                    {"time_unit", "ns"}};
        if (measured->bytes)
          row["bytes_per_second"] = static_cast<double>(*measured->bytes) / time * 1e9;
        rounds[outcome.name()].push_back(row);
      }
    }
  });
  Json rows = Json::array();
  for (size_t family = 0; family < names.size(); ++family) {
    const std::vector<Json>& own = rounds[names[family]];
    for (size_t round = 0; round < own.size(); ++round) {
      rows.push_back(own[round]);
      rows.back().update({{"family_index", family},
                          {"per_family_instance_index", 0},
                          {"repetitions", own.size()},
                          {"repetition_index", round}});
    }
  }
  return JsonText({{"context", first.value_or(Run{}).context}, {"benchmarks", rows}}, 1) + "\n";
}

}  // namespace malibench

#include <cmath>
#include <map>
#include <set>

#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "report/regression/verdicts.h"
#include "report/text/comparison.h"
#include "report/text/expectations.h"

namespace malibench {
namespace {

// The median of a sensor over the run's cases.
std::optional<double> Typical(const Run& run, const Metric& sensor) {
  Sample readings;
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.measured() == nullptr) continue;
    if (const auto reading = outcome.measured()->metrics[sensor]) readings.push_back(*reading);
  }
  return readings.empty() ? std::nullopt : std::optional(Median(readings));
}

std::string QuirkNames(const Run& run) {
  return run.quirks.empty() ? "none" : Join(Mapped(run.quirks, &ActiveQuirk::name), ", ");
}

// The user's keys and the machine's, but for those that move by themselves.
std::set<std::string> ContextKeys(const Run& before, const Run& after) {
  std::set<std::string> keys;
  for (const Run* run : {&before, &after}) {
    for (const auto& field : run->context.items()) keys.insert(field.key());
  }
  for (const char* key : {"date", "load_avg", "mhz_per_cpu", "caches", "executable"})
    keys.erase(key);
  return keys;
}

// Of a user's kernel. The manifest may go by another name in each run.
std::map<std::string, std::string> FileHashes(const Run& run) {
  std::map<std::string, std::string> hashes;
  const std::vector<UserKernel>& manifests = run.settings.selection.manifests;
  for (const UserKernel& manifest : manifests) {
    const std::string of = manifests.size() > 1 ? " of " + manifest.name : "";
    for (const InputFile& file : manifest.files) {
      const bool is_first = &file == manifest.files.data();
      hashes.emplace((is_first ? "manifest" : "source or data " + file.name) + of, file.hash);
    }
  }
  return hashes;
}

// Rows of what, old and new.
std::vector<Row> Changes(const Run& before, const Run& after) {
  std::vector<Row> rows;
  const auto text = [&](const std::string& what, const auto& of) {
    if (of(before) != of(after)) rows.push_back({what, of(before), of(after)});
  };
  const auto sensor = [&](const char* what, const Metric& metric, double least_change) {
    const auto a = Typical(before, metric);
    const auto b = Typical(after, metric);
    if (!a || !b || std::abs(*a - *b) < least_change) return;
    rows.push_back({what, Format("{:.0f}", *a), Format("{:.0f}", *b)});
  };
  text("device", [](const Run& run) { return run.device.Title(); });
  text("driver", [](const Run& run) { return run.driver.Title(); });
  text("kernel", [](const Run& run) { return run.board.kernel.value_or("unknown"); });
  text("malibench", [](const Run& run) { return run.version + " " + run.commit; });
  for (const std::string& key : ContextKeys(before, after))
    text("context " + key, [&](const Run& run) { return run.ContextText(key, "not set"); });
  Variables variables = before.settings.environment;
  variables.insert(after.settings.environment.begin(), after.settings.environment.end());
  for (const auto& variable : variables)
    text("env " + variable.first, [&](const Run& run) {
      const auto found = run.settings.environment.find(variable.first);
      return found == run.settings.environment.end() ? "not set" : found->second;
    });
  auto files = FileHashes(before);
  files.merge(FileHashes(after));
  for (const auto& file : files)
    text(file.first, [&](const Run& run) {
      return FileHashes(run).try_emplace(file.first, "not used").first->second;
    });
  text("quirks", QuirkNames);
  text("GPU governor", [](const Run& run) { return run.board.gpu.governor.value_or("unknown"); });
  text("memory governor",
       [](const Run& run) { return run.board.memory.governor.value_or("unknown"); });
  sensor("GPU clock, MHz", kGpuMhz, 10);
  sensor("memory clock, MHz", kMemoryMhz, 10);
  sensor("temperature, °C", kCelsius, 5);
  for (const Outcome& outcome : before.outcomes) {
    if (outcome.measured() == nullptr || after.Measured(outcome.name()) == nullptr) continue;
    text("timer of " + outcome.name(), [&](const Run& run) {
      return std::string(NameOf(run.Measured(outcome.name())->times.timer));
    });
    // A smaller footprint may fit a cache.
    text("rows run of " + outcome.name(), [&](const Run& run) {
      const Measurement& measured = *run.Measured(outcome.name());
      return measured.work.fitted && measured.work.bytes ? std::to_string(measured.work.fitted->run)
                                                         : "";
    });
    text("shape of " + outcome.name(),
         [&](const Run& run) { return run.Measured(outcome.name())->ConfigText(); });
  }
  return rows;
}

Row VerdictRow(const CaseVerdict& row) {
  const auto time = [](std::optional<double> value) { return value ? FormatTime(*value) : ""; };
  const auto& estimate = row.estimate;
  return {row.name,
          time(row.old_time),
          time(row.new_time),
          estimate ? Format("{:.3f}", estimate->ratio) : "",
          estimate ? Format("{:.3f} to {:.3f}", estimate->low, estimate->high) : "",
          Format("{}{}", NameOf(row.verdict), row.suspect ? ", suspect" : ""),
          Excerpt(row.reason, 160)};
}

Json VerdictJson(const CaseVerdict& row) {
  Json json = {{"name", row.name},       {"verdict", NameOf(row.verdict)},
               {"reason", row.reason},   {"no_slower", row.no_slower},
               {"suspect", row.suspect}, {"passes_again", row.passes_again}};
  WriteField(json, "old_time", row.old_time);
  WriteField(json, "new_time", row.new_time);
  WriteField(json, "p_value", row.p_value);
  json["ratio"] = row.estimate ? Json(row.estimate->ratio) : Json();
  json["interval"] = row.estimate ? Json{row.estimate->low, row.estimate->high} : Json();
  return json;
}

Section Conclusion(const Gate& gate, const std::vector<CaseVerdict>& rows, double threshold) {
  std::map<Ruling, int> counts;
  for (const CaseVerdict& row : rows) ++counts[row.verdict];
  std::vector<std::string> tally;
  tally.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    tally.push_back(Format("{} {}", count, NameOf(verdict)));
  Section section{gate.result == Gate::kRegression ? "Regression"
                  : gate.result == Gate::kPassed   ? "No regression"
                                                   : "Undecided",
                  {Format("At a threshold of {:g}%: {}.", 100 * threshold,
                          tally.empty() ? "no cases" : Join(tally, ", "))}};
  if (!gate.reason.empty()) section.lines.push_back(gate.reason);
  for (const CaseVerdict& row : rows) {
    if (row.passes_again) section.lines.push_back(Format("{} {}.", row.name, kPassesAgain));
  }
  return section;
}

}  // namespace

Comparison CompareRuns(const Run& before, const Run& after, double threshold,
                       const KnownFailures& known) {
  Comparison result;
  Section heading{after.Title()};
  Json& json = result.json = {{"same_device", true},
                              {"threshold_percent", 100 * threshold},
                              {"changes", Json::array()},
                              {"cases", Json::array()}};
  for (const auto& [side, run] : {std::pair("old", &before), {"new", &after}}) {
    heading.lines.push_back(Format("{}: {}, {} round{}{}", side, run->Date(), run->settings.rounds,
                                   run->settings.rounds == 1 ? "" : "s",
                                   run->complete ? "" : ", incomplete"));
    json[side] = {{"device", run->Title()}, {"date", run->Date()}, {"complete", run->complete}};
  }
  Section changes{.heading = "What changed around it", .table = {{"what", "old", "new"}}};
  for (const Row& row : Changes(before, after)) {
    changes.table.push_back({Excerpt(row[0], 160), Excerpt(row[1], 160), Excerpt(row[2], 160)});
    json["changes"].push_back({{"what", row[0]}, {"old", row[1]}, {"new", row[2]}});
  }
  if (changes.table.size() == 1) changes.lines = {"Nothing that was recorded."};
  Section cases{
      .heading = "Cases",
      .lines = before.settings.rounds > 1 || after.settings.rounds > 1
                   ? std::vector<std::string>{"A ratio is the median over all pairs of rounds, so "
                                              "it may differ from that of the two times."}
                   : std::vector<std::string>(),
      .table = {{"case", ">old", ">new", ">new/old", ">interval", "verdict", "why"}}};
  const std::vector<CaseVerdict>& rows = result.verdicts = Judge(before, after, threshold, known);
  for (const CaseVerdict& row : rows) {
    cases.table.push_back(VerdictRow(row));
    json["cases"].push_back(VerdictJson(row));
  }
  result.gate = DecideGate(before, after, rows);
  json.update({{"regression", result.gate.result == Gate::kRegression},
               {"gate", NameOf(result.gate.result)},
               {"reason", result.gate.reason}});
  result.document = {heading, changes, cases, Conclusion(result.gate, rows, threshold)};
  return result;
}

}  // namespace malibench

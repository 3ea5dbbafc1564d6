// Gathers the data that the scripts in page/ draw; page/types.js describes it.
#include "report/render/page.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "model/results_file.h"
#include "report/analysis/answers.h"
#include "report/analysis/identity.h"
#include "report/render/page_files.h"
#include "report/render/page_parts.h"
#include "report/render/summary.h"

namespace malibench {
namespace {

// As text: a tree of small pieces for each run would fragment the heap, and slow every later parse.
std::string RunText(const std::filesystem::path& file, const Run& run) {
  std::vector<std::string> quirks;
  quirks.reserve(run.quirks.size());
  for (const ActiveQuirk& quirk : run.quirks) quirks.push_back(quirk.name);
  const Json commit = run.context.value("commit", Json(""));
  return JsonText({{"date", run.Date()},
                   {"commit", commit.is_string() ? commit.get<std::string>() : JsonText(commit)},
                   {"file", file.filename().string()},
                   {"device", run.device.Title()},
                   {"driver", run.driver.Title()},
                   {"version", run.version},
                   {"quirks", quirks},
                   {"board", DescribeBoard(run.board)},
                   {"problems", Problems(run)},
                   {"warnings", run.warnings}});
}

// `object` with one more member, an array whose items are text already.
std::string WithArray(const std::string& object, const char* key,
                      const std::vector<std::string>& items) {
  return Format("{{\"{}\":[{}],{}", key, Join(items, ",\n"), std::string_view(object).substr(1));
}

// What is wrong now, each line with the run that it comes from.
Json CurrentProblems(const ShownDevice& device, const std::vector<std::string>& dates) {
  Json problems = Json::array();
  const auto add = [&](const Run& part, const std::string& date, const std::string& name) {
    for (const std::string& text : Problems(part))
      problems.push_back({{"date", date}, {"name", name}, {"text", text}});
  };
  const Run& now = device.picture.run;
  add({.complete = now.complete, .stopped = now.stopped}, now.Date(), "");
  for (const Outcome* outcome : device.Outcomes()) {
    if (!outcome->IsFault()) continue;
    add({.complete = true, .outcomes = {*outcome}},
        dates[device.picture.sources.at(outcome->name())], outcome->name());
  }
  return problems;
}

std::string DeviceText(const ShownDevice& device, const ShownDevices& devices,
                       const DeviceHistory& history, const std::vector<std::string>& runs) {
  const Run& now = device.picture.run;
  std::vector<std::string> series;
  history.ForEachSeries([&](const Series& one) { series.push_back(JsonText(SeriesJson(one))); });
  const Json json = {{"title", device.title},
                     {"driver", now.driver.Title()},
                     {"date", now.Date()},
                     {"findings", Findings(now)},
                     {"open", OpenQuestions(now)},
                     {"problems", CurrentProblems(device, history.dates())},
                     {"soaks", SoaksJson(device)},
                     {"tiles", Tiles(device)},
                     {"portrait", PortraitJson(device)},
                     {"cases", TableRows(device)},
                     {"maps", HeatMaps(device, devices)}};
  return WithArray(WithArray(JsonText(json), "series", series), "runs", runs);
}

std::string PageData(const std::vector<std::string>& paths) {
  std::vector<DeviceHistory> histories;
  std::map<size_t, std::vector<std::string>> runs;
  DeviceRoll roll;
  LineupBuilder lineup;
  ForEachResults(paths, [&](const std::filesystem::path& file, Run run) {
    lineup.Add(run);
    const size_t place = roll.PlaceFor(Identity(run));
    if (place == histories.size()) histories.emplace_back();
    runs[place].push_back(RunText(file, run));
    histories[place].Add(std::move(run));
  });
  ShownDevices devices;
  for (const DeviceHistory& history : histories) {
    const Run& latest = history.latest();
    const auto namesakes = std::ranges::count(
        histories, latest.TitleWithHost(),
        [](const DeviceHistory& other) { return other.latest().TitleWithHost(); });
    devices.push_back(
        {latest.TitleWithHost() + (namesakes > 1 ? " (" + latest.device.type + ")" : ""),
         history.Now()});
  }
  std::vector<std::string> texts;
  texts.reserve(devices.size());
  for (size_t i = 0; i < devices.size(); ++i)
    texts.push_back(DeviceText(devices[i], devices, histories[i], runs[i]));
  return WithArray(JsonText({{"charts", Charts(devices)}, {"lineup", LineupJson(lineup.Build())}}),
                   "devices", texts);
}

std::string Replaced(std::string_view text, char from, std::string_view to) {
  return Join(Split(text, from), to);
}

}  // namespace

const Measurement* ShownDevice::Measured(const std::string& name) const {
  if (const Outcome* outcome = picture.run.Find(name)) return outcome->measured();
  const auto other = std::ranges::find(picture.of_other_sizes, name, &Outcome::name);
  return other != picture.of_other_sizes.end() ? other->measured() : nullptr;
}

std::vector<const Outcome*> ShownDevice::Outcomes() const {
  std::vector<const Outcome*> all;
  for (const auto* outcomes : {&picture.run.outcomes, &picture.of_other_sizes}) {
    for (const Outcome& outcome : *outcomes) all.push_back(&outcome);
  }
  return all;
}

std::string ReportPage(const std::vector<std::string>& paths) {
  // The template names what goes into it as @FILE@.
  std::vector<std::string> parts = Split(PageFile("page.html"), '@');
  for (size_t i = 1; i < parts.size(); i += 2) {
    if (parts[i] == "data") {
      // With no '<', nothing in the data can end its script element.
      parts[i] = Replaced(PageData(paths), '<', "\\u003c");
    } else {
      const std::string_view file = PageFile(parts[i]);
      parts[i] = parts[i] == "copyright" ? Replaced(file, '<', "&lt;") : std::string(file);
    }
  }
  return Join(parts, "");
}

}  // namespace malibench

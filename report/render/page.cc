// Gathers the data that the scripts in page/ draw; page/types.js describes it.
#include "report/render/page.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/text.h"
#include "model/results_file.h"
#include "report/analysis/findings.h"
#include "report/analysis/history.h"
#include "report/render/page_files.h"
#include "report/render/summary.h"

namespace malibench {
namespace {

// All that is kept of a case from any run but its latest, so that years of runs fit.
struct Point {
  size_t run;
  double time;
  double noise;
  uint64_t bytes;
  std::string shape;
  bool throttled;
};

double Rounded(double value) { return ParseNumber(Format("{:.4g}", value)).value_or(value); }

class DeviceHistory {
 public:
  void Add(const std::filesystem::path& file, Run run) {
    const std::string date = run.Date();
    for (const Outcome& outcome : run.outcomes) {
      if (!cases_.contains(outcome.name)) names_.push_back(outcome.name);
      std::vector<Point>& points = cases_[outcome.name];
      Newest& newest = by_size_[run.settings.size][outcome.name];
      if (date >= newest.date) newest = {date, runs_.size(), run.driver, outcome};
      if (const Measurement* measured = outcome.measured()) {
        points.push_back({runs_.size(), measured->Time(), measured->Spread(),
                          measured->bytes.value_or(0),
                          measured->shape ? measured->shape->Text() : "", measured->throttled});
      }
    }
    std::vector<std::string> quirks;
    quirks.reserve(run.quirks.size());
    for (const ActiveQuirk& quirk : run.quirks) quirks.push_back(quirk.name);
    dates_.push_back(date);
    runs_.push_back(JsonText({{"date", date},
                              {"file", file.filename().string()},
                              {"device", run.device.Title()},
                              {"driver", run.driver.Title()},
                              {"version", run.version},
                              {"quirks", quirks},
                              {"board", DescribeBoard(run.board)},
                              {"problems", Problems(run)},
                              {"warnings", run.warnings}}));
    if (date >= latest_.Date()) latest_ = std::move(run);
  }

  Json Finish() {
    std::vector<std::string> problems = Problems(latest_);
    const std::vector<Newest> picture = Picture();
    latest_.outcomes.clear();
    for (const Newest& newest : picture) latest_.outcomes.push_back(newest.outcome);
    for (const std::string& problem : Problems(latest_)) {
      if (std::ranges::find(problems, problem) == problems.end()) problems.push_back(problem);
    }
    Json device = {{"title", latest_.Title()}, {"driver", latest_.driver.Title()},
                   {"date", latest_.Date()},   {"findings", Findings(latest_)},
                   {"problems", problems},     {"runs", Json::array()},
                   {"cases", Json::array()},   {"series", Json::array()}};
    for (const std::string& run : runs_) device["runs"].push_back(ParseJson(run));
    WriteField(device, "peak", latest_.board.peak_bytes_per_second);
    for (const Newest& newest : picture) device["cases"].push_back(CaseJson(newest));
    AddOtherSizes(device["cases"]);
    for (const std::string& name : names_) device["series"].push_back(Series(name));
    return device;
  }

 private:
  struct Newest {
    std::string date;
    size_t run = 0;
    DriverInfo driver;
    Outcome outcome;
  };

  // Each case's newest outcome under the latest driver. Cases are set against each other, so all
  // come from runs of one --size: the one with the most cases.
  std::vector<Newest> Picture() const {
    std::vector<Newest> fullest;
    for (const auto& [size, newest] : by_size_) {
      std::vector<Newest> picture;
      for (const std::string& name : names_) {
        const auto found = newest.find(name);
        if (found != newest.end() && found->second.driver == latest_.driver)
          picture.push_back(found->second);
      }
      const bool preferred = picture.size() == fullest.size() && size == latest_.settings.size;
      if (picture.size() > fullest.size() || preferred) fullest = std::move(picture);
    }
    return fullest;
  }

  // Cases that only runs of another --size have are still shown, but set against nothing.
  void AddOtherSizes(Json& cases) const {
    std::map<std::string, const Newest*> others;
    for (const auto& [size, of_size] : by_size_) {
      for (const auto& [name, newest] : of_size) {
        if (latest_.Find(name) != nullptr || newest.driver != latest_.driver) continue;
        const Newest*& other = others[name];
        if (other == nullptr || newest.date > other->date) other = &newest;
      }
    }
    for (const auto& [name, newest] : others) {
      Json json = CaseJson(*newest);
      json.erase("slowdown");
      json["notes"].push_back("from a run with another --size than this device's other cases");
      cases.push_back(json);
    }
  }

  Json CaseJson(const Newest& newest) const {
    const Outcome& outcome = newest.outcome;
    Json json = outcome;
    json["run"] = newest.run;
    if (outcome.measured() != nullptr) {
      WriteField(json, "slowdown", latest_.Slowdown(*outcome.measured()));
      json["noise"] = outcome.measured()->Spread();
    }
    return json;
  }

  Json Series(const std::string& name) {
    std::vector<Point> points = std::move(cases_[name]);
    std::ranges::stable_sort(
        points, {}, [&](const Point& point) -> const std::string& { return dates_[point.run]; });
    Json series = {{"name", name}, {"points", Json::array()}, {"shifts", Json::array()}};
    // Only like is set against like: the latest size, and no throttled run.
    std::vector<double> times;
    std::vector<double> noises;
    std::vector<size_t> places;
    for (const Point& point : points) {
      if (point.bytes == points.back().bytes && !point.throttled) {
        times.push_back(point.time);
        noises.push_back(point.noise);
        places.push_back(series["points"].size());
      }
      series["points"].push_back({point.run, Rounded(point.time),
                                  std::round(point.noise * 1e4) / 1e4, point.bytes, point.shape,
                                  point.throttled ? 1 : 0});
    }
    for (const Shift& shift : FindShifts(times, noises)) {
      series["shifts"].push_back(
          {{"at", places[shift.at]}, {"kind", shift.kind}, {"ratio", Rounded(shift.ratio)}});
    }
    return series;
  }

  Run latest_;
  // As text: a tree of small pieces for each run would fragment the heap, and slow every later
  // parse.
  std::vector<std::string> runs_;
  std::vector<std::string> dates_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<Point>> cases_;
  std::map<std::optional<uint64_t>, std::map<std::string, Newest>> by_size_;
};

std::string Replaced(std::string_view text, char from, std::string_view to) {
  return Join(Split(text, from), to);
}

}  // namespace

std::string ReportPage(const std::vector<std::string>& paths) {
  std::vector<std::string> titles;
  std::map<std::string, DeviceHistory> devices;
  ForEachResults(paths, [&](const std::filesystem::path& file, Run run) {
    const std::string title = run.Title();
    if (!devices.contains(title)) titles.push_back(title);
    devices[title].Add(file, std::move(run));
  });
  std::vector<std::string> data;
  data.reserve(titles.size());
  // With no '<', nothing in the data can end its script element.
  for (const std::string& title : titles) {
    data.push_back(Replaced(JsonText(devices[title].Finish()), '<', "\\u003c"));
  }
  // The template names what goes into it as @FILE@.
  std::vector<std::string> parts = Split(PageFile("page.html"), '@');
  for (size_t i = 1; i < parts.size(); i += 2) {
    if (parts[i] == "data") {
      parts[i] = "[" + Join(data, ",\n") + "]";
    } else {
      const std::string_view file = PageFile(parts[i]);
      parts[i] = parts[i] == "copyright" ? Replaced(file, '<', "&lt;") : std::string(file);
    }
  }
  return Join(parts, "");
}

}  // namespace malibench

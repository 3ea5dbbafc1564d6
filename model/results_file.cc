#include "model/results_file.h"

#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "base/files.h"
#include "base/format.h"
#include "base/parallel.h"
#include "base/terminal.h"
#include "base/text.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(ShapeTime, shape, time, noise);
MALIBENCH_JSON_FIELDS(Work, unit, nominal, run);
MALIBENCH_JSON_FIELDS(Launch, kernel, build_options, local_size);
MALIBENCH_JSON_FIELDS(Measurement, round_times, host_time, noise, iterations, timer, bytes,
                      index_bytes, size, work, shape, launch, shapes, preparation_time, baseline,
                      notes, warnings, throttled, gpu_mhz, memory_mhz, celsius, gpu_watts);
MALIBENCH_JSON_FIELDS(Settings, selection, size, rounds, seed, timeout, cool_down, min_time,
                      iterations, quirks, tune);
// The part of a run that goes under "malibench" as it is.
MALIBENCH_JSON_FIELDS(Run, version, commit, label, device, driver, quirks, settings, board,
                      warnings, complete, stopped);

namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxCases = 5000;
constexpr size_t kMaxRounds = 1000;

bool IsTime(double nanoseconds) { return nanoseconds > 1e-6 && nanoseconds < 1e24; }

Measurement ReadMeasurement(const Json& row) {
  auto measurement = row.get<Measurement>();
  double time = 0;
  ReadField(row, "real_time", time);
  if (row.value("time_unit", "") != "ns") throw InputError("'time_unit' must be \"ns\"");
  if (measurement.round_times.empty()) measurement.round_times = {time};
  if (!IsTime(time) || !std::ranges::all_of(measurement.round_times, IsTime) ||
      !std::ranges::all_of(measurement.shapes, IsTime, &ShapeTime::time)) {
    throw InputError("its times must be above 0");
  }
  if (measurement.round_times.size() > kMaxRounds) {
    throw InputError(Format("it has more than the limit of {} rounds", kMaxRounds));
  }
  if (measurement.noise < 0 || measurement.bytes == 0U) {
    throw InputError("its noise or its bytes are out of range");
  }
  return measurement;
}

NotMeasured ReadNotMeasured(const Json& row) {
  for (const auto status :
       {NotMeasured::kUnsupported, NotMeasured::kWrongResult, NotMeasured::kFailed}) {
    NotMeasured result{status, row.value("reason", "")};
    if (row["status"] == result.StatusName()) return result;
  }
  throw InputError("unknown status " + Excerpt(JsonText(row["status"])));
}

void CheckFormat(const Json& json) {
  if (!json.is_object() || !json.contains("malibench") || !json["malibench"].contains("format")) {
    throw InputError("it is not a malibench results file");
  }
  const Json& format = json["malibench"]["format"];
  if (format.is_number() && format > kResultsFormat) {
    throw InputError(
        Format("it has format {}, and this malibench reads up to {}. Upgrade malibench",
               JsonText(format), kResultsFormat));
  }
  if (format != kResultsFormat) throw InputError("its format is not a known number");
}

Json RunToJson(const Run& run) {
  Json own = run;
  own.update(
      {{"format", kResultsFormat}, {"findings", run.findings}, {"not_measured", Json::array()}});
  Json rows = Json::array();
  for (const Outcome& outcome : run.outcomes) {
    (outcome.measured() != nullptr ? rows : own["not_measured"]).push_back(outcome);
  }
  return {{"context", run.context}, {"benchmarks", rows}, {"malibench", own}};
}

Run RunFromJson(const Json& json) {
  CheckFormat(json);
  Run run;
  std::vector<Outcome> not_measured;
  ReadField(json, "malibench", run);
  ReadField(json, "context", run.context);
  ReadField(json, "benchmarks", run.outcomes);
  ReadField(json["malibench"], "not_measured", not_measured);
  run.outcomes.insert(run.outcomes.end(), not_measured.begin(), not_measured.end());
  if (!json.contains("benchmarks") || !run.context.is_object() || run.device.name.empty()) {
    throw InputError("it lacks its 'benchmarks', its 'context' or its device's name");
  }
  if (run.outcomes.size() > kMaxCases) {
    throw InputError(Format("it has more than the limit of {} cases", kMaxCases));
  }
  if (run.settings.rounds == 0 || run.settings.rounds > kMaxRounds ||
      run.settings.iterations == 0U) {
    throw InputError("its settings for rounds or iterations are out of range");
  }
  std::set<std::string_view> names;
  for (const Outcome& outcome : run.outcomes) {
    if (names.insert(outcome.name).second) continue;
    throw InputError(Format("it holds case '{}' twice", Excerpt(outcome.name)));
  }
  return run;
}

std::vector<fs::path> JsonFilesUnder(const fs::path& top) {
  std::vector<fs::path> files;
  for (std::vector<fs::path> folders = {top}; !folders.empty();) {
    const std::vector<fs::path> entries = Entries(folders.back());
    folders.pop_back();
    for (const fs::path& entry : entries) {
      std::error_code ignored;
      if (fs::is_directory(fs::symlink_status(entry, ignored))) {
        folders.push_back(entry);
      } else if (Lower(entry.extension().string()) == ".json" &&
                 fs::is_regular_file(entry, ignored)) {
        files.push_back(entry);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

struct Source {
  fs::path file;
  bool named = false;  // By the user, and not just found in a folder.
};

// Each file once, however many paths lead to it.
std::vector<Source> Sources(const std::vector<std::string>& paths) {
  std::vector<Source> sources;
  std::map<fs::path, size_t> places;
  for (const std::string& path : paths) {
    std::error_code error;
    const bool folder = fs::is_directory(path, error);
    for (const fs::path& file : folder ? JsonFilesUnder(path) : std::vector<fs::path>{path}) {
      const fs::path real = fs::weakly_canonical(file, error);
      const auto [place, fresh] = places.try_emplace(error ? file : real, sources.size());
      if (fresh) sources.push_back({file});
      if (!folder) sources[place->second].named = true;
    }
  }
  return sources;
}

}  // namespace

void to_json(Json& json, const Outcome& self) {
  if (const NotMeasured* missing = self.not_measured()) {
    json = {{"name", self.name}, {"status", missing->StatusName()}, {"reason", missing->reason}};
    return;
  }
  const Measurement& measurement = *self.measured();
  json = {{"name", self.name},
          {"run_name", self.name},
          {"run_type", "iteration"},
          {"repetitions", 1},
          {"repetition_index", 0},
          {"threads", 1},
          {"real_time", measurement.Time()},
          {"cpu_time", measurement.Time()},
          {"time_unit", "ns"}};
  if (const auto rate = measurement.Rate()) json["bytes_per_second"] = *rate;
  const Json fields = measurement;
  for (const auto& field : fields.items()) {
    if (!field.value().is_null()) json[field.key()] = field.value();
  }
}

void from_json(const Json& json, Outcome& self) {
  ReadField(json, "name", self.name);
  if (self.name.empty()) throw InputError("a row has no 'name'");
  try {
    if (json.contains("status")) {
      self.result = ReadNotMeasured(json);
    } else {
      self.result = ReadMeasurement(json);
    }
  } catch (const std::exception& error) {
    throw InputError(Format("case '{}': {}", Excerpt(self.name), error.what()));
  }
}

std::string ResultsText(const Run& run) {
  const Json json = RunToJson(run);
  std::vector<std::string> rows;
  for (const Json& row : json["benchmarks"]) rows.push_back(JsonText(row));
  std::vector<std::string> own;
  for (const auto& field : json["malibench"].items()) {
    // A suite may hold millions of indices, and a line for each would pass the limit on size.
    const int indent = field.key() == "settings" ? -1 : 1;
    own.push_back(Format("\"{}\": {}", field.key(), JsonText(field.value(), indent)));
  }
  return Format("{{\n\"context\": {},\n\"benchmarks\": [\n{}\n],\n\"malibench\": {{\n{}\n}}\n}}\n",
                JsonText(json["context"], 1), Join(rows, ",\n"), Join(own, ",\n"));
}

Run ReadResults(const fs::path& file) {
  const Json json = ReadJsonFile(file);
  try {
    return RunFromJson(json);
  } catch (const InputError& error) {
    throw InputError(Format("{}: {}.", file.string(), error.what()));
  }
}

void ForEachResults(const std::vector<std::string>& paths,
                    const std::function<void(const fs::path&, Run)>& visit) {
  // Parsing is most of the cost of a long history, so a few files are read at once.
  constexpr size_t kBatch = 8;
  const std::vector<Source> sources = Sources(paths);
  bool found = false;
  for (size_t first = 0; first < sources.size(); first += kBatch) {
    std::vector<std::packaged_task<Run()>> reads;
    for (size_t i = first; i < std::min(sources.size(), first + kBatch); ++i)
      reads.emplace_back([&file = sources[i].file] { return ReadResults(file); });
    ParallelFor(reads.size(), [&](uint64_t i) { reads[i](); });
    for (size_t i = 0; i < reads.size(); ++i) {
      const Source& source = sources[first + i];
      Run run;
      try {
        run = reads[i].get_future().get();
      } catch (const InputError& bad) {
        if (source.named) throw;
        Warn(Format("skipped {}", bad.what()));
        continue;
      }
      found = true;
      visit(source.file, std::move(run));
    }
  }
  if (!found) {
    throw InputError(
        Format("there is no results file in {}. 'malibench run' makes them.", Join(paths, ", ")));
  }
}

}  // namespace malibench

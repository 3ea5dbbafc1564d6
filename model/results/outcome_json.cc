// An outcome as a row of the results file. These keys are published.
#include <algorithm>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"
#include "model/results/outcome.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Work::Fitted, unit, nominal, run);
MALIBENCH_JSON_FIELDS(Launch, kernel, build_options, local_size, global_size, global_offset);
MALIBENCH_JSON_FIELDS(PipelineLaunch, kernel, build_options, local_size, global_size, global_offset,
                      count, range_varies, time, share);
MALIBENCH_JSON_FIELDS(OutputError, max_absolute, max_relative, rms);
MALIBENCH_JSON_FIELDS(VariantRecord, variant, against, is_narrower_type, best, best_against, turns);
MALIBENCH_JSON_FIELDS(SearchRecord, finished, seconds, combinations, allowed, finalists, gain, ties,
                      variants, check_revision);

void to_json(Json& json, const NotMeasured& self) {
  json = {{"status", self.status}, {"reason", self.reason}};
  if (self.cause != NotMeasured::kOther) json["cause"] = self.cause;
  if (self.driver_error) json["driver_error"] = true;
  if (self.only_with_signs) json["only_with_signs"] = true;
  if (self.error) json["error"] = *self.error;
}

void from_json(const Json& json, NotMeasured& self) {
  self = {json.at("status"), json.value("reason", ""),
          EnumNamed<NotMeasured::Cause>(json.value("cause", "")).value_or(NotMeasured::kOther),
          json.value("driver_error", false), json.value("only_with_signs", false)};
  ReadField(json, "error", self.error);
}

void to_json(Json& json, const TrialRecord& self) {
  json = self.fault ? Json(*self.fault)
                    : Json{{"status", "measured"}, {"time", self.time}, {"noise", self.noise}};
  WriteConfiguration(json, self.config);
  if (self.error && !self.fault) json["error"] = *self.error;
}

void from_json(const Json& json, TrialRecord& self) {
  self.config = ReadConfiguration(json).value_or(Configuration());
  ReadField(json, "time", self.time);
  ReadField(json, "noise", self.noise);
  if (json.value("status", "measured") != "measured") self.fault = json.get<NotMeasured>();
  if (!self.fault) ReadField(json, "error", self.error);
  if (!self.fault && !IsPossibleTime(self.time)) throw InputError("a trial's time must be above 0");
}

namespace {

// Calls visit(key, field) for each key that is read as it is written.
void ForEachPlainField(auto& measured, const auto& visit) {
  visit("round_times", measured.times.medians);
  visit("round_host_times", measured.times.host_medians);
  visit("host_time", measured.times.host_time);
  visit("noise", measured.times.noise);
  visit("iterations", measured.times.iterations);
  visit("timer", measured.times.timer);
  visit("bytes", measured.work.bytes);
  visit("index_bytes", measured.work.index_bytes);
  visit("scratch_bytes", measured.work.scratch_bytes);
  visit("flops", measured.work.flops);
  visit("accesses", measured.work.accesses);
  visit("size", measured.work.size);
  visit("sizes", measured.work.sizes);
  visit("work", measured.work.fitted);
  visit("transfer", measured.work.transfer);
  visit("rereads", measured.work.rereads);
  visit("in_cache", measured.work.in_cache);
  visit("energy", measured.energy);
  visit("launch", measured.launch);
  visit("error", measured.error);
  visit("oclgrind", measured.oclgrind);
  visit("second_inputs_fault", measured.second_inputs_fault);
  visit("contrasts", measured.contrasts);
  visit("baseline", measured.baseline);
  visit("notes", measured.notes);
  visit("warnings", measured.warnings);
  visit("throttled", measured.throttled);
  visit("rested", measured.rested);
}

Measurement ReadMeasurement(const Json& row) {
  Measurement measured{.config = ReadConfiguration(row)};
  ForEachPlainField(measured, [&](const char* key, auto& field) { ReadField(row, key, field); });
  for (const Metric& metric : kMetrics) {
    std::optional<double> value;
    ReadField(row, metric.key, value);
    measured.metrics.Set(metric, value);
  }
  ReadField(row, "shapes", measured.ranking);
  ReadField(row, "check", measured.check);
  ReadField(row, "recorded_program", measured.recorded_program);
  ReadField(row, "launches", measured.launches);
  double time = 0;
  ReadField(row, "real_time", time);
  if (row.value("time_unit", "") != "ns") throw InputError("'time_unit' must be \"ns\"");
  RoundTimes& times = measured.times;
  if (times.medians.empty()) times.medians = {time};
  if (!IsPossibleTime(time) || !std::ranges::all_of(times.medians, IsPossibleTime) ||
      (times.host_time != 0 && !IsPossibleTime(times.host_time)) ||
      !std::ranges::all_of(times.host_medians, IsPossibleTime) ||
      !std::ranges::all_of(measured.ranking, IsPossibleTime, &TrialRecord::time)) {
    throw InputError("its times must be above 0");
  }
  if (times.medians.size() > kMaxRounds)
    throw InputError(Format("it has more than the limit of {} rounds", kMaxRounds));
  if (times.noise < 0 || measured.work.bytes == 0U)
    throw InputError("its noise or its bytes are out of range");
  if (measured.energy && !(measured.energy->joules > 0))
    throw InputError("its joules must be above 0");
  for (const Contrast& contrast : measured.contrasts) {
    if (contrast.rounds.empty() || !std::ranges::all_of(contrast.rounds, &PairedTurns::IsSound))
      throw InputError(Format("its contrast with '{}' is out of range", Excerpt(contrast.against)));
  }
  return measured;
}

void ReadSearch(const Json& row, Outcome& outcome) {
  ReadField(row, "search", outcome.search);
  if (!outcome.search) return;
  SearchRecord& search = *outcome.search;
  ReadField(row, "trials", search.trials);
  if (search.trials.empty() || search.trials.size() > kMaxTrials)
    throw InputError(Format("its search must have from 1 to {} trials", kMaxTrials));
  if (search.gain && !search.gain->IsSound()) throw InputError("its gain is out of range");
  for (const VariantRecord& variant : search.variants) {
    if (variant.turns && !variant.turns->IsSound())
      throw InputError("the ratio of a variant is out of range");
  }
  for (Configuration& tie : search.ties) tie.is_shape = search.IsOfShapes();
  if (auto* measured = std::get_if<Measurement>(&outcome.result))
    measured->ranking = search.Ranking();
}

// What a reader could work out from the rest, and dashboards expect.
void WriteDerived(Json& row, const Measurement& measured) {
  row.update({{"run_name", row["name"]},
              {"run_type", "iteration"},
              {"repetitions", 1},
              {"repetition_index", 0},
              {"threads", 1},
              {"real_time", measured.Time()},
              {"cpu_time", measured.Time()},
              {"time_unit", "ns"},
              {"tuned", row.contains("search")}});
  WriteField(row, "bytes_per_second", measured.Rate());
  WriteField(row, "flops_per_second", measured.OperationRate());
  if (!measured.energy) return;
  const double joules = row["joules"] = measured.energy->joules;
  if (measured.work.bytes)
    row["bytes_per_joule"] = static_cast<double>(*measured.work.bytes) / joules;
  if (measured.work.flops)
    row["flops_per_joule"] = static_cast<double>(*measured.work.flops) / joules;
}

void WriteMeasurement(Json& row, const Measurement& measured) {
  ForEachPlainField(measured,
                    [&](const char* key, const auto& field) { WriteField(row, key, field); });
  for (const Metric& metric : kMetrics) WriteField(row, metric.key, measured.metrics[metric]);
  WriteConfiguration(row, measured.config);
  WriteDerived(row, measured);
  if (measured.check != CheckKind::kHost) row["check"] = measured.check;
  if (measured.recorded_program) row["recorded_program"] = *measured.recorded_program;
  if (!measured.launches.empty()) row["launches"] = measured.launches;
  if (!measured.HasNamedParameters()) {
    for (Json& shape : row["shapes"] = measured.ranking) shape.erase("status");
  } else if (!row.contains("trials")) {
    row["trials"] = Json::array(
        {TrialRecord{*measured.config, measured.Time(), measured.times.noise, {}, measured.error}});
  }
  if (measured.launch && measured.launch->global_size.empty()) {  // Release 0.1 recorded no range.
    for (const char* key : {"global_size", "global_offset"}) row["launch"].erase(key);
  }
  std::erase_if(row.get_ref<Json::object_t&>(),
                [](const auto& field) { return field.second.is_null(); });
}

}  // namespace

void to_json(Json& json, const Outcome& self) {
  json = {{"name", self.name()}, {"id", self.id}};
  if (self.search) json.update({{"search", *self.search}, {"trials", self.search->trials}});
  if (const Measurement* measured = self.measured()) return WriteMeasurement(json, *measured);
  json.update(*self.not_measured());
}

void from_json(const Json& json, Outcome& self) {
  std::string name;
  ReadField(json, "name", name);
  if (name.empty()) throw InputError("a row has no 'name'");
  try {
    ReadField(json, "id", self.id);
    if (self.name() != name) self.id = ParseCaseName(name);
    if (json.contains("status")) {
      self.result = json.get<NotMeasured>();
    } else {
      self.result = ReadMeasurement(json);
    }
    ReadSearch(json, self);
  } catch (const std::exception& error) {
    throw InputError(Format("case '{}': {}", Excerpt(name), JsonCause(error)));
  }
}

}  // namespace malibench

// An outcome as a row of the results file. These keys are published.
#include <algorithm>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"
#include "model/outcome.h"
#include "model/release_0_1.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Work, unit, nominal, run);
MALIBENCH_JSON_FIELDS(Measurement, round_times, round_host_times, host_time, noise, iterations,
                      timer, bytes, index_bytes, scratch_bytes, flops, accesses, transfer, size,
                      work, launch, preparation_time, baseline, notes, warnings, throttled, gpu_mhz,
                      memory_mhz, celsius, gpu_watts, tuned, launch_floor, in_cache, contrasts,
                      rested, core_share, peak_flops_per_second, doubled_steps, energy, rereads,
                      second_inputs_fault, sizes);

void to_json(Json& json, const Launch& self) {
  json = {{"kernel", self.kernel},
          {"build_options", self.build_options},
          {"local_size", self.local_size}};
  if (self.global_size.empty()) return;  // Release 0.1 did not record the range.
  json["global_size"] = self.global_size;
  json["global_offset"] = self.global_offset;
}

void from_json(const Json& json, Launch& self) {
  ReadField(json, "kernel", self.kernel);
  ReadField(json, "build_options", self.build_options);
  ReadField(json, "local_size", self.local_size);
  ReadField(json, "global_size", self.global_size);
  ReadField(json, "global_offset", self.global_offset);
}

MALIBENCH_JSON_FIELDS(SearchRecord, finished, seconds, combinations, allowed, finalists, gain, ties,
                      check_revision);

void to_json(Json& json, const Trial& self) {
  json = {{"shape", self.config}, {"time", self.time}, {"noise", self.noise}};
}

void from_json(const Json& json, Trial& self) {
  ReadField(json, "shape", self.config);
  ReadField(json, "time", self.time);
  ReadField(json, "noise", self.noise);
}

namespace {

bool IsTime(double nanoseconds) { return nanoseconds > 1e-6 && nanoseconds < 1e24; }

bool IsSound(const PairedTurns& round) {
  return IsTime(round.ratio * 1e9) && round.error >= 0 && round.spread >= 0 && round.spread < 100;
}

Measurement ReadMeasurement(const Json& row) {
  auto measurement = row.get<Measurement>();
  ReadField(row, "shape", measurement.config);
  ReadField(row, "shapes", measurement.trials);
  ReadField(row, "config", measurement.config);
  ReadField(row, "check", measurement.check);
  double time = 0;
  ReadField(row, "real_time", time);
  if (row.value("time_unit", "") != "ns") throw InputError("'time_unit' must be \"ns\"");
  if (measurement.round_times.empty()) measurement.round_times = {time};
  if (!IsTime(time) || !std::ranges::all_of(measurement.round_times, IsTime) ||
      (measurement.host_time != 0 && !IsTime(measurement.host_time)) ||
      !std::ranges::all_of(measurement.round_host_times, IsTime) ||
      !std::ranges::all_of(measurement.trials, IsTime, &Trial::time)) {
    throw InputError("its times must be above 0");
  }
  if (measurement.round_times.size() > kMaxRounds) {
    throw InputError(Format("it has more than the limit of {} rounds", kMaxRounds));
  }
  if (measurement.noise < 0 || measurement.bytes == 0U) {
    throw InputError("its noise or its bytes are out of range");
  }
  if (measurement.energy && !(measurement.energy->joules > 0))
    throw InputError("its joules must be above 0");
  for (const Contrast& contrast : measurement.contrasts) {
    if (contrast.rounds.empty() || !std::ranges::all_of(contrast.rounds, IsSound))
      throw InputError(Format("its contrast with '{}' is out of range", Excerpt(contrast.against)));
  }
  return measurement;
}

NotMeasured ReadNotMeasured(const Json& row) {
  for (const auto status :
       {NotMeasured::kUnsupported, NotMeasured::kWrongResult, NotMeasured::kFailed}) {
    NotMeasured result{status, row.value("reason", ""), row.value("driver_error", false),
                       row.value("only_with_signs", false)};
    if (row["status"] == result.StatusName()) return result;
  }
  throw InputError("unknown status " + Excerpt(JsonText(row["status"])));
}

void ReadSearch(const Json& row, Outcome& outcome) {
  ReadField(row, "search", outcome.search);
  if (!outcome.search) return;
  SearchRecord& search = *outcome.search;
  ReadField(row, "trials", search.attempts);
  if (search.attempts.empty() || search.attempts.size() > kMaxAttempts)
    throw InputError(Format("its search must have from 1 to {} trials", kMaxAttempts));
  if (search.gain && !IsSound(*search.gain)) throw InputError("its gain is out of range");
  if (auto* measurement = std::get_if<Measurement>(&outcome.result))
    measurement->trials = search.Ranking();
}

}  // namespace

void to_json(Json& json, const Attempt& self) {
  json = {{"config", self.config}, {"status", self.fault ? self.fault->StatusName() : "measured"}};
  json.update(self.fault ? Json{{"reason", self.fault->reason}}
                         : Json{{"time", self.time}, {"noise", self.noise}});
}

void from_json(const Json& json, Attempt& self) {
  ReadField(json, "config", self.config);
  ReadField(json, "time", self.time);
  ReadField(json, "noise", self.noise);
  if (json.at("status") != "measured") self.fault = ReadNotMeasured(json);
  if (!self.fault && !IsTime(self.time)) throw InputError("a trial's time must be above 0");
}

void to_json(Json& json, const Outcome& self) {
  json = {{"name", self.name()}, {"id", self.id}};
  if (self.search) json.update({{"search", *self.search}, {"trials", self.search->attempts}});
  if (const NotMeasured* missing = self.not_measured()) {
    json.update({{"status", missing->StatusName()}, {"reason", missing->reason}});
    if (missing->driver_error) json["driver_error"] = true;
    if (missing->only_with_signs) json["only_with_signs"] = true;
    return;
  }
  const Measurement& measurement = *self.measured();
  json.update({{"run_name", self.name()},
               {"run_type", "iteration"},
               {"repetitions", 1},
               {"repetition_index", 0},
               {"threads", 1},
               {"real_time", measurement.Time()},
               {"cpu_time", measurement.Time()},
               {"time_unit", "ns"}});
  if (const auto rate = measurement.Rate()) json["bytes_per_second"] = *rate;
  if (const auto rate = measurement.OperationRate()) json["flops_per_second"] = *rate;
  if (const auto& energy = measurement.energy) {
    json["joules"] = energy->joules;
    if (measurement.bytes)
      json["bytes_per_joule"] = static_cast<double>(*measurement.bytes) / energy->joules;
    if (measurement.flops)
      json["flops_per_joule"] = static_cast<double>(*measurement.flops) / energy->joules;
  }
  if (measurement.check.empty()) {
    if (measurement.config) json["shape"] = *measurement.config;
    json["shapes"] = measurement.trials;
  } else {
    const Attempt only{
        measurement.config.value_or(Configuration()), {}, measurement.Time(), measurement.noise};
    json.update({{"check", measurement.check}, {"config", only.config}});
    if (!self.search) json["trials"] = Json::array({only});
  }
  const Json fields = measurement;
  for (const auto& field : fields.items()) {
    if (!field.value().is_null()) json[field.key()] = field.value();
  }
}

void from_json(const Json& json, Outcome& self) {
  std::string name;
  ReadField(json, "name", name);
  if (name.empty()) throw InputError("a row has no 'name'");
  try {
    ReadField(json, "id", self.id);
    if (self.name() != name) self.id = ParseCaseName(name);
    if (json.contains("status")) {
      self.result = ReadNotMeasured(json);
    } else {
      self.result = ReadMeasurement(json);
    }
    ReadSearch(json, self);
  } catch (const std::exception& error) {
    throw InputError(Format("case '{}': {}", Excerpt(name), error.what()));
  }
}

}  // namespace malibench

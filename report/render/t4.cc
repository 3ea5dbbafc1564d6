#include "report/render/t4.h"

#include "base/format.h"
#include "model/results_file.h"
#include "report/analysis/identity.h"

namespace malibench {
namespace {

const char* Invalidity(const Attempt& attempt) {
  if (!attempt.fault) return "correct";
  if (attempt.fault->status == NotMeasured::kWrongResult) return "correctness";
  if (attempt.fault->DidNotBuild()) return "compile";
  return attempt.fault->TimedOut() ? "timeout" : "runtime";
}

Json T4Result(const Attempt& attempt, const std::string& date) {
  Json result = {{"timestamp", date},
                 {"configuration", attempt.config},
                 {"times", {{"runtimes", Json::array()}}},
                 {"invalidity", Invalidity(attempt)},
                 {"correctness", attempt.fault ? 0 : 1},
                 {"measurements", Json::array()},
                 {"objectives", {"time"}}};
  if (attempt.fault) return result;
  result["times"]["runtimes"].push_back(attempt.time / 1e6);
  result["measurements"].push_back(
      {{"name", "time"}, {"value", attempt.time / 1e6}, {"unit", "ms"}});
  return result;
}

std::vector<Attempt> AttemptsOf(const Outcome& outcome) {
  if (outcome.search) return outcome.search->attempts;
  std::vector<Attempt> attempts;
  const Measurement* measured = outcome.measured();
  if (measured == nullptr || !measured->config) return attempts;
  if (!measured->check.empty()) return {{*measured->config, {}, measured->Time()}};
  attempts.reserve(measured->trials.size());
  for (const Trial& trial : measured->trials) attempts.push_back({trial.config, {}, trial.time});
  return attempts;
}

}  // namespace

std::string ExportT4(const std::vector<std::string>& paths) {
  std::optional<Run> first;
  std::string name;
  Json results = Json::array();
  ForEachResults(paths, [&](const std::filesystem::path& file, const Run& run) {
    for (const Outcome& outcome : run.outcomes) {
      if (run.IsLimit(outcome.name())) continue;
      for (const Attempt& attempt : AttemptsOf(outcome)) {
        if (!first) {
          first = run;
          name = outcome.name();
        }
        if (name != outcome.name() || !SameDevice(*first, run)) {
          throw InputError(
              Format("T4 holds one kernel on one device, and {} has {} on {} as well as {} on {}. "
                     "Export the tuning of one case.",
                     file.string(), outcome.name(), run.Title(), name, first->Title()));
        }
        results.push_back(T4Result(attempt, run.Date()));
      }
    }
  });
  if (!first) throw InputError("these results hold no trials. 'malibench tune' makes some.");
  const Json metadata = {
      {"timeunit", "milliseconds"}, {"kernel", name}, {"device", first->device.Title()}};
  return JsonText({{"schema_version", "1.0.0"}, {"metadata", metadata}, {"results", results}}, 1) +
         "\n";
}

}  // namespace malibench

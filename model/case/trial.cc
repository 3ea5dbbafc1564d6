#include "model/case/trial.h"

#include "base/json.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(TrialPair, subject, against, asked, by_time, turns);
MALIBENCH_JSON_FIELDS(TrialSet, trials, pairs, comparisons, sampling, soak, crashing_programs);
MALIBENCH_JSON_FIELDS(TrialResults, outcomes, pairs, soak);

void to_json(Json& json, const Trial& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_WRITE_FIELD, name, work, wants_energy, on_host, is_checked,
                      last_winners)
  WriteConfiguration(json, self.config);
}

void from_json(const Json& json, Trial& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_READ_FIELD, name, work, wants_energy, on_host, is_checked,
                      last_winners)
  self.config = ReadConfiguration(json);
}

std::optional<std::pair<uint32_t, NotMeasured>> TrialResults::FirstFault() const {
  for (const auto& [trial, outcome] : outcomes) {
    if (const NotMeasured* fault = outcome.not_measured()) return std::pair(trial, *fault);
  }
  return std::nullopt;
}

PairedTurns TrialResults::Between(uint32_t first, uint32_t second) const {
  if (first == second) return {};
  for (TrialPair pair : pairs) {
    if (std::minmax(pair.subject, pair.against) != std::minmax(first, second)) continue;
    if (pair.subject != first) pair.turns.ratio = 1 / pair.turns.ratio;
    return pair.turns;
  }
  throw NoDeviceError("the worker's reply lacks a comparison of two trials.");
}

}  // namespace malibench

#include "model/outcome.h"

#include <algorithm>

#include "base/sample.h"

namespace malibench {

double Measurement::Time() const { return Median(round_times); }

std::optional<double> Measurement::Rate() const {
  if (!bytes) return std::nullopt;
  return static_cast<double>(*bytes) / Time() * 1e9;
}

double Measurement::Spread() const { return std::max(noise, RelativeSpread(round_times)); }

std::optional<double> Measurement::TimeAt(const Configuration& other) const {
  const auto tried = std::ranges::find(trials, other, &Trial::config);
  if (tried == trials.end()) return std::nullopt;
  return tried->time;
}

void Measurement::AddRound(const Measurement& round) {
  round_times.push_back(round.Time());
  const auto rounds = static_cast<double>(round_times.size());
  host_time += (round.host_time - host_time) / rounds;
  noise += (round.noise - noise) / rounds;
  iterations += round.iterations;
  if (round.timer == "host") timer = round.timer;
  throttled = throttled || round.throttled;
  celsius = std::max(celsius, round.celsius);
  if (round.gpu_mhz) gpu_mhz = std::min(*round.gpu_mhz, gpu_mhz.value_or(*round.gpu_mhz));
  for (const std::string& warning : round.warnings) {
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
}

const char* NotMeasured::StatusName() const {
  return status == kUnsupported   ? "unsupported"
         : status == kWrongResult ? "wrong_result"
                                  : "failed";
}

double CostRatio(const Measurement& of, const Measurement& against) {
  const auto rate = of.Rate();
  const auto other = against.Rate();
  return rate && other ? *other / *rate : of.Time() / against.Time();
}

}  // namespace malibench

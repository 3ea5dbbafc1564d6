#include "model/results.h"

#include <algorithm>

#include "base/sample.h"

namespace malibench {

double Measurement::Time() const { return Median(round_times); }

std::optional<double> Measurement::Rate() const {
  if (!bytes) return std::nullopt;
  return static_cast<double>(*bytes) / Time() * 1e9;
}

double Measurement::Spread() const { return std::max(noise, RelativeSpread(round_times)); }

std::optional<double> Measurement::TimeAt(const Shape& other) const {
  const auto tried = std::ranges::find(shapes, other, &ShapeTime::shape);
  if (tried == shapes.end()) return std::nullopt;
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

const Outcome* Run::Find(std::string_view name) const {
  const auto found = std::ranges::find(outcomes, name, &Outcome::name);
  return found == outcomes.end() ? nullptr : &*found;
}

const Measurement* Run::Measured(std::string_view name) const {
  const Outcome* outcome = Find(name);
  return outcome != nullptr ? outcome->measured() : nullptr;
}

std::optional<double> Run::Slowdown(const Measurement& measurement) const {
  const Measurement* baseline = Measured(measurement.baseline);
  if (baseline == nullptr) return std::nullopt;
  return CostRatio(measurement, *baseline);
}

std::string Run::Date() const {
  return context.contains("date") && context["date"].is_string() ? context["date"] : "";
}

double CostRatio(const Measurement& of, const Measurement& against) {
  const auto rate = of.Rate();
  const auto other = against.Rate();
  return rate && other ? *other / *rate : of.Time() / against.Time();
}

}  // namespace malibench

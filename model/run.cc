#include "model/run.h"

#include <algorithm>

namespace malibench {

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

}  // namespace malibench

#include "model/outcome.h"

#include <algorithm>
#include <utility>

#include "base/sample.h"

namespace malibench {

double Measurement::Time() const { return Median(round_times); }

std::string Measurement::ConfigText() const {
  if (!config) return "";
  return check.empty() ? config->Text() : config->Named();
}

std::vector<Trial> SearchRecord::Ranking() const {
  std::vector<Trial> trials;
  for (const Attempt& attempt : attempts) {
    if (!attempt.fault) trials.push_back({attempt.config, attempt.time, attempt.noise});
  }
  std::ranges::stable_sort(trials, {}, &Trial::time);
  return trials;
}

std::optional<double> Measurement::Rate() const {
  if (!bytes) return std::nullopt;
  return static_cast<double>(*bytes) / Time() * 1e9;
}

std::optional<double> Measurement::OperationRate() const {
  if (!flops) return std::nullopt;
  return static_cast<double>(*flops) / Time() * 1e9;
}

double Measurement::Spread() const { return std::max(noise, RelativeSpread(round_times)); }

std::optional<double> Measurement::TimeAt(const Configuration& other) const {
  const auto tried = std::ranges::find(trials, other, &Trial::config);
  if (tried == trials.end()) return std::nullopt;
  return tried->time;
}

std::vector<double> Measurement::HostTimes() const {
  if (timer == "host") return round_times;
  if (round_host_times.size() == round_times.size()) return round_host_times;
  if (host_time > 0) return {host_time};
  return {};
}

void Measurement::AddRound(const Measurement& round) {
  if (round.timer == "host" && timer != "host") {
    round_times = HostTimes();
    timer = round.timer;
    noise = round.noise;
  }
  std::vector<double> on_host = HostTimes();
  on_host.push_back(round.timer == "host" ? round.Time() : round.host_time);
  round_times.push_back(timer == "host" ? on_host.back() : round.Time());
  const auto rounds = static_cast<double>(round_times.size());
  if (on_host.size() == round_times.size()) {
    host_time = Median(on_host);
    round_host_times = on_host;
  } else {
    host_time += (on_host.back() - host_time) / rounds;
  }
  if (round.timer == timer) noise += (round.noise - noise) / rounds;
  iterations += round.iterations;
  throttled = throttled || round.throttled;
  celsius = std::max(celsius, round.celsius);
  if (round.gpu_mhz) gpu_mhz = std::min(*round.gpu_mhz, gpu_mhz.value_or(*round.gpu_mhz));
  for (const std::string& warning : round.warnings) {
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
}

const Contrast* Measurement::ContrastWith(const std::string& other) const {
  const auto found = std::ranges::find(contrasts, other, &Contrast::against);
  return found == contrasts.end() ? nullptr : &*found;
}

bool Measurement::IsLaunchBound() const { return bytes && 3 * launch_floor.value_or(0) > Time(); }

void Measurement::MarkRested() {
  if (!std::exchange(rested, true))
    notes.emplace_back("measured again after a rest, since the device throttled");
}

void Measurement::RemarkOnNoise() {
  constexpr double kAbsurd = 0.25;
  constexpr uint64_t kEnoughToTell = 10;
  const std::string remark = "its times vary by more than 25%, so the figure is only rough";
  std::erase(notes, remark);
  std::erase(warnings, remark);
  if (Spread() > kAbsurd) (iterations >= kEnoughToTell ? warnings : notes).push_back(remark);
}

const char* CheckedAgainst(const std::string& check) {
  return check == "expected"    ? "the expected data"
         : check == "reference" ? "the reference kernel"
                                : "the default configuration, built without optimisation";
}

const char* NotMeasured::StatusName() const {
  return status == kUnsupported   ? "unsupported"
         : status == kWrongResult ? "wrong_result"
                                  : "failed";
}

double CostPerTime(const Measurement& of, const Measurement& against) {
  if (!of.bytes || !against.bytes) return 1;
  return static_cast<double>(*against.bytes) / static_cast<double>(*of.bytes);
}

double CostRatio(const Measurement& of, const Measurement& against) {
  return of.Time() / against.Time() * CostPerTime(of, against);
}

}  // namespace malibench

#include "model/results/round_times.h"

#include "base/sample.h"

namespace malibench {

std::vector<double> RoundTimes::OnHost() const {
  if (timer == TimerKind::kHost) return medians;
  if (host_medians.size() == medians.size()) return host_medians;
  if (host_time > 0) return {host_time};
  return {};
}

void RoundTimes::Add(const RoundTimes& round) {
  if (round.timer == TimerKind::kHost && timer != TimerKind::kHost) {
    medians = OnHost();
    timer = round.timer;
    noise = round.noise;
  }
  std::vector<double> on_host = OnHost();
  on_host.push_back(round.timer == TimerKind::kHost ? Median(round.medians) : round.host_time);
  medians.push_back(timer == TimerKind::kHost ? on_host.back() : Median(round.medians));
  const auto rounds = static_cast<double>(medians.size());
  if (on_host.size() == medians.size()) {
    host_time = Median(on_host);
    host_medians = on_host;
  } else {
    host_time += (on_host.back() - host_time) / rounds;
  }
  if (round.timer == timer) noise += (round.noise - noise) / rounds;
  iterations += round.iterations;
}

}  // namespace malibench
